"""Expressions, data and trying one node."""

from playwright.sync_api import expect

from runtime.building import expr
from tests.browser.pages import axe_findings, box, press
from tests.browser.panels import Editing, choose, column, group
from tests.support.checking import closed

ORDER = {"input": {"total": 21, "first-name": "ann"}}


def suggestion(page, name):
    return page.get_by_role("listbox", name="Completions").get_by_role("option").filter(has_text=name).first


def test_an_expression_completes_from_types_then_from_data_and_previews_its_value(cluster, page):
    code = {"type": "code", "source": "def main(input):\n    return {'colour': 'red'}"}
    flow = Editing(
        cluster, page, "completed", {"order": ORDER, "code": code, "b": {"input": expr("1")}}, "order>code code>b"
    )
    flow.open("b")
    expect(column(page, "Upstream")).to_contain_text("first-name")
    box(page, "Value").fill("nodes.order.output")
    page.keyboard.type(".fi")
    suggestion(page, "first-name").click()
    page.keyboard.type(" | upp")
    suggestion(page, "upper").click()
    expect(box(page, "Value")).to_have_text("nodes.order.output['first-name'] | upper")
    expect(group(page, "Preview of Value")).to_contain_text("Run up to here")

    press(page, "Run up to here")
    expect(column(page, "Output")).to_contain_text("ANN")
    expect(column(page, "Upstream")).to_contain_text("red")
    box(page, "Value").fill("nodes.code.output")
    page.keyboard.type(".c")
    suggestion(page, '"red"').click()
    expect(group(page, "Preview of Value")).to_have_text("redtext")
    assert axe_findings(page) == []
    page.keyboard.type("s")
    expect(group(page, "Preview of Value")).to_contain_text('Did you mean "colour"?')
    page.keyboard.press("Escape")
    expect(page.get_by_role("button", name="Expand panel")).to_be_visible()


def test_an_unfinished_node_gets_its_data_and_an_output_is_written_from_its_type(cluster, page):
    flow = Editing(cluster, page, "unfinished", {"order": ORDER, "if": {"type": "condition"}}, "order>if")
    flow.open("if")
    expect(column(page, "Parameters")).to_contain_text("This needs a value.")
    press(page, "Run up to here")
    expect(column(page, "Output")).to_contain_text("stopped just before this node")
    box(page, "When").fill("nodes.order.output.total > 20")
    expect(group(page, "Preview of When")).to_contain_text("true")

    press(page, "Close panel")
    flow.patch({"op": "add", "path": "/nodes/-", "value": {"id": "new", "type": "set", "input": {"size": 1}}})
    flow.open("new")
    expect(column(page, "Upstream")).to_contain_text("Workflow input")
    press(page, "Edit output")
    press(page, "Save and pin")
    assert flow.document["pins"] == {"new": {"steps": [{"output": {"size": 0}}]}}


def test_upstream_fields_are_dragged_or_sent_by_keyboard_into_parameters(cluster, page):
    nodes = {"order": ORDER, "b": {"input": {"greeting": "Hello", "amount": None}}}
    flow = Editing(cluster, page, "dragged", nodes, "order>b", inputSchema=closed(city="string"))
    flow.open("b")
    upstream = column(page, "Upstream")
    upstream.get_by_title("nodes.order.output['first-name']").drag_to(box(page, "greeting"))
    expect(page.get_by_label("Mode of greeting")).to_have_value("template")
    upstream.get_by_title("input.city").drag_to(group(page, "Value").get_by_role("button", name="Add field"))
    upstream.get_by_role("button", name="Use nodes.order.output.total in a field").press("Enter")
    page.get_by_role("menuitem", name="amount").press("Enter")
    upstream.get_by_role("button", name="Use input.city in a field").press("Enter")
    page.get_by_role("menuitem", name="greeting").press("Enter")

    expect(box(page, "greeting")).to_be_focused()
    assert flow.node("b")["input"] == {
        "greeting": {"template": "Hello {{ nodes.order.output['first-name'] }}{{ input.city }}"},
        "amount": expr("nodes.order.output.total"),
        "city": expr("input.city"),
    }


def test_a_step_runs_on_an_output_that_was_pinned_and_edited(cluster, page):
    nodes = {"order": {"input": {"total": expr("input.total")}}, "b": {"input": expr("nodes.order.output.total * 2")}}
    flow = Editing(cluster, page, "pinned", nodes, "order>b", inputSchema=closed(total="integer"))
    flow.open("order")
    press(page, "Run this step")
    page.get_by_role("dialog").get_by_label("Total").fill("21")
    press(page, "Start run")
    expect(column(page, "Output")).to_contain_text("21")
    press(page, "Pin output")
    press(page, "Edit output")
    column(page, "Output").get_by_role("spinbutton", name="total").fill("50")
    press(page, "Save and pin")
    assert flow.document["pins"] == {"order": {"steps": [{"output": {"total": 50}}]}}

    press(page, "Close panel")
    flow.open("b")
    expect(group(page, "Preview of Value")).to_contain_text("100")
    press(page, "Run this step")
    expect(column(page, "Output")).to_contain_text("100")

    press(page, "Close panel")
    flow.open("order")
    press(page, "Unpin output")
    assert "pins" not in flow.document


def test_megabytes_of_output_are_drawn_a_screenful_at_a_time(cluster, page):
    source = "def main(input):\n    return [{'n': n, 'text': f'<b>row {n}</b>' + '.' * 80} for n in range(30000)]"
    Editing(cluster, page, "large", {"code": {"type": "code", "source": source}}).open("code")
    press(page, "Run this step")
    output = column(page, "Output")
    for look, rows in (("Tree", "[29999]"), ("Table", "<b>row 29999</b>"), ("JSON", '"n": 29999')):
        output.get_by_role("radio", name=look).click()
        data = output.get_by_label("Output data")
        expect(data).to_contain_text("<b>row 0</b>")
        data.evaluate("(rows) => rows.scrollTo(0, rows.scrollHeight)")
        expect(data).to_contain_text(rows)
        assert data.locator("*").count() < 1500
    press(page, "Pin output")
    expect(page.get_by_text("too large to pin")).to_be_visible()


def test_trying_a_node_asks_for_the_input_that_it_reads_even_with_no_schema(cluster, page):
    Editing(cluster, page, "schemaless", {"a": {"input": expr("input.n * 2")}}).open("a")
    press(page, "Run up to here")
    expect(box(page.get_by_role("dialog"), "Input")).to_be_focused()
    page.keyboard.type("n: 21")
    press(page, "Start run")
    expect(column(page, "Output")).to_contain_text("42")


def test_a_node_in_a_body_shows_the_item_of_each_visit(cluster, page):
    body = {"start": "twice", "nodes": [{"id": "twice", "type": "set", "input": expr("item * 2")}]}
    Editing(cluster, page, "visited", {"each": {"type": "map", "items": [100, 400], "body": body}}).open("twice")
    press(page, "Run up to here")
    expect(group(page, "Preview of Value")).to_contain_text("800")
    press(page, "Earlier visit")
    expect(column(page, "Output")).to_contain_text("200")
    expect(group(page, "Preview of Value")).to_contain_text("200")
    column(page, "Upstream").get_by_role("radio", name="JSON").click()
    choose(page, "Source", "item")
    expect(group(page, "Upstream data")).to_have_text("100")
