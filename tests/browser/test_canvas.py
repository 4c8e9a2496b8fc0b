"""Drawing a workflow."""

import itertools

from playwright.sync_api import expect

from tests.browser.pages import (
    add_node,
    box,
    card,
    create_workflow,
    draft_of,
    expect_saved,
    press,
    result,
    run_status,
    start_run,
    track,
)

CARDS_CROSSED = """() => {
    const cards = [...document.querySelectorAll(".card")].map((card) => card.getBoundingClientRect());
    return [...document.querySelectorAll(".link-line")].filter((line) => {
        for (let along = 4; along < line.getTotalLength() - 4; along += 4) {
            const { x, y } = line.getPointAtLength(along).matrixTransform(line.getScreenCTM());
            if (cards.some((card) => card.left < x && x < card.right && card.top < y && y < card.bottom)) return true;
        }
    }).length;
}"""


def sets(*ids):
    return [{"id": id, "type": "set"} for id in ids]


def test_a_workflow_built_on_an_empty_canvas_survives_a_reload_and_runs(cluster, page):
    page.goto("/")
    press(page, "New workflow")
    box(page, "Title").fill("Size an order")
    press(page, "Create")
    press(page, "Settings")
    box(page, "Input schema").fill("{type: object, required: [amount], properties: {amount: {type: integer}}}")

    add_node(page, "Code")
    box(page, "Python").fill("def main(input):\n    return input['amount'] * 2")
    add_node(page, "Condition")
    box(page, "When").fill("nodes.code.output > 100")
    add_node(page, "End")
    page.get_by_label("Mode of Output").select_option("Template")
    box(page, "Output").fill("Doubled to {{ nodes.code.output }}")
    press(page, "Close panel")
    press(page, "Fit to view")
    card(page, "condition").locator("[data-handleid=false]").drag_to(card(page, "end"))
    expect_saved(page)

    page.reload()
    expect(page.get_by_role("button", name="No problems")).to_be_visible()
    assert draft_of(cluster, "size-an-order")["document"]["connections"] == [
        {"from": "code", "to": "condition"},
        {"from": "condition", "route": "true", "to": "end"},
        {"from": "condition", "route": "false", "to": "end"},
    ]
    press(page, "Run")
    page.get_by_label("Amount").fill("21")
    press(page, "Start run")
    expect(result(page)).to_contain_text("Doubled to 42")
    expect(track(page, "condition", "false", "end")).to_have_attribute("data-taken", "true")
    press(page, "Publish")
    expect(page.get_by_text("Published v1")).to_be_visible()


def test_adding_a_tool_permits_it_and_shows_its_arguments(cluster, page):
    page.goto(create_workflow(cluster, "with-tool", sets("first")))
    card(page, "first").click()
    add_node(page, "std/memory_get")
    box(page, "Key").fill("greeting")
    expect_saved(page)

    document = draft_of(cluster, "with-tool")["document"]
    assert document["permissions"] == {"tools": [{"id": "memory_get", "tool": "std/memory_get"}]}
    assert document["nodes"][1]["input"] == {"tool": "memory_get", "arguments": {"key": "greeting"}}


def test_nodes_can_be_moved_made_the_start_and_deleted(cluster, page):
    links = [{"from": "a", "to": "b"}, {"from": "b", "to": "c"}]
    layout = {"a": [0, 0], "b": [300, 0], "c": [600, 0]}
    page.goto(create_workflow(cluster, "shuffled", sets("a", "b", "c"), links, layout=layout))
    card(page, "c").drag_to(page.locator(".react-flow__pane"), target_position={"x": 700, "y": 700}, steps=4)
    card(page, "a").click()
    page.keyboard.press("Delete")
    press(page, "Undo")
    card(page, "b").click()
    page.keyboard.press("Delete")
    card(page, "c").click()
    press(page, "Make this the start")
    box(page, "Label").press("Backspace")
    expect_saved(page)

    document = draft_of(cluster, "shuffled")["document"]
    assert (document["start"], document["nodes"], document["connections"]) == ("c", sets("a", "c"), [])
    assert document["layout"].keys() == {"a", "c"}
    assert document["layout"]["c"][1] > 100


def test_a_document_without_positions_is_laid_out_with_no_track_through_a_card(cluster, page):
    chain = [f"n{number}" for number in range(14)]
    links = [{"from": a, "to": b} for a, b in itertools.pairwise(chain)]
    links += [{"from": "n9", "route": "error", "to": "n1"}, {"from": "n0", "to": "n3"}, {"from": "n13", "to": "n6"}]
    page.goto(create_workflow(cluster, "unplaced", sets(*chain), links))

    expect(page.locator(".link-line")).to_have_count(len(links))
    expect(track(page, "n9", "error", "n1")).to_have_attribute("data-back", "true")
    assert page.evaluate(CARDS_CROSSED) == 0
    assert "layout" not in draft_of(cluster, "unplaced")["document"]


def test_a_failed_step_shows_its_error_and_a_waiting_run_can_be_cancelled(cluster, page):
    nodes = [
        {"id": "divide", "type": "code", "source": "def main(input):\n    return 1 / 0"},
        {"id": "rest", "type": "sleep", "duration": "1d"},
    ]
    page.goto(create_workflow(cluster, "failing", nodes, [{"from": "divide", "route": "error", "to": "rest"}]))
    start_run(page)
    expect(card(page, "rest")).to_have_attribute("data-status", "waiting")
    card(page, "divide").click()
    expect(page.get_by_role("complementary", name="Node").get_by_role("alert")).to_contain_text("ZeroDivisionError")
    press(page, "Cancel run")
    expect(run_status(page)).to_contain_text("Cancelled")


def test_a_child_workflow_does_not_light_up_nodes_of_the_same_id(cluster, page):
    create_workflow(cluster, "inner", [{"id": "same", "type": "sleep", "duration": "1d"}])
    nodes = [{"id": "child", "type": "child-workflow", "workflow": "inner"}, *sets("same")]
    page.goto(create_workflow(cluster, "outer", nodes, [{"from": "child", "to": "same"}]))
    start_run(page)
    expect(card(page, "child")).to_have_attribute("data-status", "waiting")
    assert card(page, "same").get_attribute("data-status") is None
