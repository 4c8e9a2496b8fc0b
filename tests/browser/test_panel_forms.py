"""Configuring nodes and the workflow without typing YAML."""

from playwright.sync_api import expect

from runtime.building import expr
from runtime.nodes import NODE_TYPES
from runtime.nodes.graph import Container
from tests.browser.pages import axe_findings, box, press, result
from tests.browser.panels import Editing, add_field, choose, column, group, unfold
from tests.support.checking import graph


def test_every_node_type_has_a_form_with_no_yaml_in_it(cluster, page):
    body = lambda name: {"body": graph({f"in-{name}": {}})} if issubclass(NODE_TYPES[name], Container) else {}  # noqa: E731
    flow = Editing(cluster, page, "every-type", {"node": {}})
    for name, declared in NODE_TYPES.items():
        flow.patch({"op": "replace", "path": "/nodes/0", "value": {"id": "node", "type": name, **body(name)}})
        if name == next(iter(NODE_TYPES)):
            page.reload()
            panel = flow.select("node")
            unfold(panel, "Advanced")
        expect(panel).to_contain_text(f"{declared.title} · node")
        expect(panel.get_by_role("switch", name="Retry on failure")).to_be_visible()
        expect(panel.locator(".yaml, .code-waiting")).to_have_count(0)


def test_fields_can_be_named_typed_and_switched_between_modes_without_losing_their_text(cluster, page):
    flow = Editing(cluster, page, "fielded", {"a": {}})
    panel = flow.select("a")
    add_field(panel, "a/total")
    box(page, "a/total").fill("no: 12:30")
    choose(page, "Mode of a/total", "Expression")
    box(page, "a/total").fill("1 + 2")
    add_field(panel, "sizes")
    choose(page, "Mode of sizes", "List")
    press(page, "Add to sizes")
    choose(page, "Mode of sizes 1", "Number")
    page.get_by_role("spinbutton", name="sizes 1").press_sequentially("-1.05")
    assert flow.node("a")["input"] == {"a/total": expr("1 + 2"), "sizes": [-1.05]}

    choose(page, "Mode of a/total", "Text")
    assert flow.node("a")["input"]["a/total"] == "no: 12:30"


def test_taking_away_an_agents_last_tool_leaves_it_none_rather_than_all(cluster, page):
    permissions = {"tools": [{"id": "recall", "tool": "std/memory_get"}]}
    flow = Editing(cluster, page, "toolless", "agent: {type: agent-request, tools: [recall]}", permissions=permissions)
    press(flow.select("agent"), "Remove Tools 1")
    assert flow.node("agent")["tools"] == []


def test_a_switchs_connections_follow_its_renamed_case_and_a_renamed_nodes_readers_follow_it(cluster, page):
    switch = {"type": "switch", "cases": [{"route": "big", "when": True}]}
    flow = Editing(cluster, page, "cases", {"s": switch, "b": {"input": expr("nodes.s.output")}}, "s:big>b s:default>b")
    panel = flow.select("s")
    box(panel, "Route").fill("large")
    box(panel, "Id").fill("b")
    page.keyboard.press("Enter")
    expect(panel.get_by_role("alert")).to_be_visible()
    box(panel, "Id").fill("size")
    page.keyboard.press("Enter")

    expect(box(panel, "Id")).to_be_focused()
    assert flow.document["connections"][0] == {"from": "size", "route": "large", "to": "b"}
    assert flow.node("b")["input"] == expr("nodes.size.output")


def test_state_is_declared_written_with_a_reducer_and_retried_from_forms(cluster, page):
    flow = Editing(cluster, page, "stateful", {"a": {"input": 2}, "z": {"type": "end", "input": expr("state")}}, "a>z")
    press(page, "Settings")
    settings = page.get_by_role("complementary", name="Workflow settings")
    unfold(settings, "State")
    add_field(group(page, "State keys"), "total", "Add key")
    choose(page, "Type of total", "Number")
    choose(page, "When a node writes", "Add to the total")
    page.get_by_label("Starts as").fill("40")
    for section in ("Outcomes and output", "Permissions", "Budget"):
        unfold(settings, section)
    page.get_by_label("US dollars").fill("0.5")
    press(page, "Add to Hosts")
    expect(box(page, "Hosts 1")).to_be_focused()
    page.keyboard.type("api.example.com")
    assert axe_findings(page) == []

    panel = flow.select("a")
    unfold(panel, "Advanced")
    press(group(panel, "Write to state"), "Add field")
    box(panel, "total").fill("output")
    panel.get_by_role("switch", name="Retry on failure").check()
    assert flow.node("a") | {"write": {"total": expr("output")}, "retry": {"attempts": 3}} == flow.node("a")
    assert (flow.document["budget"], flow.document["permissions"]) == ({"usd": 0.5}, {"hosts": ["api.example.com"]})
    press(page, "Run")
    press(page, "Start run")
    expect(result(page)).to_contain_text("42")


def test_a_built_input_schema_keeps_what_the_builder_does_not_know_and_makes_the_run_form(cluster, page):
    kept = {"anyOf": [{"type": "string"}, {"type": "null"}]}
    nodes = {"z": {"type": "end", "input": {"template": "{{ input.size }} {{ input.paper.name }}"}}}
    flow = Editing(cluster, page, "built", nodes, inputSchema={"type": "object", "properties": {"note": kept}})
    press(page, "Settings")
    builder = group(page, "Input schema")
    add_field(builder, "size")
    choose(page, "Type of size", "Choice")
    box(page, "Options 1").fill("large")
    add_field(builder, "paper")
    choose(page, "Type of paper", "File")
    assert flow.document["inputSchema"] == {
        "type": "object",
        "required": ["size", "paper"],
        "properties": {
            "note": kept,
            "size": {"type": "string", "enum": ["large"]},
            "paper": {"type": "object", "format": "file"},
        },
    }

    press(page, "Run")
    dialog = page.get_by_role("dialog")
    choose(dialog, "Size", "large")
    dialog.get_by_label("Paper").set_input_files({"name": "a.txt", "mimeType": "text/plain", "buffer": b"hello"})
    expect(dialog).to_contain_text("a.txt")
    press(page, "Start run")
    expect(result(page)).to_contain_text("large a.txt")


def test_an_open_form_follows_someone_elses_edit_and_keeps_the_focus(cluster, page):
    flow = Editing(cluster, page, "followed", {"a": {"input": {"x": expr("1 + 1"), "y": "old", "n": 1}}})
    flow.open("a")
    box(page, "x").press("End")
    flow.patch({"op": "replace", "path": "/nodes/0/input", "value": {"x": expr("5 + 1"), "y": expr("2"), "n": 7}})

    expect(box(page, "x")).to_have_text("5 + 1")
    expect(page.get_by_label("Mode of y")).to_have_value("expr")
    expect(column(page, "Parameters").get_by_role("spinbutton", name="n", exact=True)).to_have_value("7")
    page.keyboard.type("0")
    assert flow.node("a")["input"]["x"] == expr("5 + 10")
