"""Drawing a workflow with the pointer."""

import random

from playwright.sync_api import expect

from tests.browser.drawing import (
    chain,
    drag,
    drawing_faults,
    head,
    is_inside,
    keys,
    middle,
    open_canvas,
    outlet,
    point_at_track,
    saved,
    selected,
    sets,
    wiring,
)
from tests.browser.pages import (
    add_node,
    box,
    card,
    choose,
    create_workflow,
    draft_of,
    press,
    run_status,
    sign_in,
    start_run,
    track,
)


def test_nodes_are_added_from_a_handle_on_empty_space_into_a_connection_and_before_the_start(cluster, page):
    open_canvas(page, cluster, "grown", sets("a"))
    outlet(page, "a").click()
    choose(page, "if", "Condition")
    drop = middle(outlet(page, "condition", "false"), right=-100, down=200)
    drag(page, middle(outlet(page, "condition", "false")), drop)
    choose(page, "End")
    drag(page, middle(outlet(page, "condition", "true")), middle(card(page, "end")))
    page.keyboard.press("Escape")
    press(page, "Fit to view")
    expect(track(page, "a", "next", "condition")).to_be_in_viewport()
    point_at_track(page, "a", "next", "condition")
    press(page, "Insert a node")
    choose(page, "Sleep")
    card(page, "a").get_by_title("Add a node before the start").click()
    choose(page, "Code")

    document = saved(page, cluster)
    assert wiring(document) == {"code a", "a sleep", "sleep condition", "condition false end", "condition true end"}
    assert document["start"] == "code"
    assert [document["layout"][id] for id in ("code", "a", "sleep", "condition")] == [
        [x, 0] for x in range(0, 1200, 300)
    ]
    assert drawing_faults(page) == []


def test_the_picker_draws_few_of_2000_tools_and_adding_one_permits_it(cluster, page):
    tools = [
        {"name": f"big/tool_{number}", "description": f"Does job {number}.", "outcomes": []} for number in range(2000)
    ]
    page.route("**/api/v1/tools*", lambda route: route.fulfill(json={"items": tools, "next": None}))
    page.route("**/api/v1/tools/*", lambda route: route.fulfill(json=tools[-1]))
    open_canvas(page, cluster, "with-tool", sets("first"))
    card(page, "first").click()
    press(page, "Add node")
    options = page.get_by_role("dialog").get_by_role("option")
    expect(options).to_have_count(60)
    options.last.scroll_into_view_if_needed()
    expect(options).to_have_count(120)
    choose(page, "job 1999", "big/tool_1999")

    document = saved(page, cluster)
    assert document["permissions"] == {"tools": [{"id": "tool_1999", "tool": "big/tool_1999"}]}
    assert (document["nodes"][1]["input"], wiring(document)) == ({"tool": "tool_1999"}, {"first tool_1999"})


def test_a_published_workflow_is_added_as_a_child_and_opens_with_a_way_back(cluster, page):
    create_workflow(cluster, "callee", sets("inner"), title="The callee")
    cluster.api().post("/workflows/callee/versions").raise_for_status()
    open_canvas(page, cluster, "caller", sets("first"), title="The caller")
    add_node(page, "The callee")
    card(page, "callee").get_by_role("link", name="Open callee").click()
    expect(card(page, "inner")).to_be_visible()
    page.get_by_role("navigation", name="Opened from").get_by_role("link", name="The caller").click()
    expect(card(page, "callee")).to_be_visible()


def test_several_nodes_are_selected_moved_on_the_grid_and_deleted_leaving_the_chain_whole(cluster, page):
    layout = {"a": [0, 0], "b": [300, 0], "c": [600, 0], "d": [900, 0]}
    open_canvas(page, cluster, "shuffled", sets(*"abcd"), chain(*"abcd"), layout=layout)
    page.keyboard.down("Shift")
    drag(page, middle(card(page, "b"), -145, -90), middle(card(page, "c"), 145, 90))
    page.keyboard.up("Shift")
    expect(page.get_by_role("group", name="Selection")).to_contain_text("2 selected")
    drag(page, middle(card(page, "b")), middle(card(page, "b"), 13, 157))
    moved = saved(page, cluster)["layout"]
    x, y = moved["b"]
    assert (moved, x % 10, y % 10) == (layout | {"b": [x, y], "c": [x + 300, y]}, 0, 0)
    assert y > 100

    card(page, "d").click(modifiers=["Shift"])
    expect(selected(page)).to_have_count(3)
    card(page, "d").click(modifiers=["Shift"])
    press(page, "Delete")
    document = saved(page, cluster)
    assert (wiring(document), document["layout"].keys()) == ({"a d"}, {"a", "d"})

    point_at_track(page, "a", "next", "d")
    press(page, "Remove connection")
    assert wiring(saved(page, cluster)) == set()
    press(page, "Undo")
    press(page, "Undo")
    press(page, "Tidy up")
    document = saved(page, cluster)
    assert (wiring(document), document["layout"]) == ({"a b", "b c", "c d"}, layout)


def test_deleting_an_approval_does_not_connect_round_it(cluster, page):
    links = [{"from": "a", "to": "gate"}, {"from": "gate", "route": "approved", "to": "b"}]
    open_canvas(page, cluster, "ungated", [*sets("a", "b"), {"id": "gate", "type": "approval"}], links)
    card(page, "gate").click(button="right")
    page.get_by_role("menuitem", name="Delete").click()
    expect(card(page, "gate")).to_be_hidden()
    assert wiring(saved(page, cluster)) == set()


def test_a_note_is_kept_with_the_layout_and_makes_no_new_version(cluster, page):
    open_canvas(page, cluster, "noted", sets("a"))
    published = cluster.api().post("/workflows/noted/versions").json()
    press(page, "Add a note")
    box(page, "Text of the note").fill("**Mind** <img src=x onerror=alert(1)>")
    press(page, "Blue")
    drag(page, middle(page.locator(".react-flow__resize-control.handle.bottom.right")), (1200, 700))
    [note] = saved(page, cluster)["layout"]["$notes"].values()
    assert (note["color"], note["size"][0] > 240) == ("blue", True)
    assert cluster.api().post("/workflows/noted/versions").json()["hash"] == published["hash"]

    page.reload()
    expect(page.locator(".note strong")).to_have_text("Mind")
    expect(page.locator(".note img")).to_have_count(0)
    page.locator(".note").click()
    press(page, "Delete note")
    assert saved(page, cluster)["layout"].keys() == {"a"}


def test_a_document_without_positions_is_laid_out_with_no_track_through_a_card(cluster, page):
    ids = [f"n{number}" for number in range(14)]
    links = [*chain(*ids), {"from": "n9", "route": "error", "to": "n1"}, *chain("n0", "n3"), *chain("n13", "n6")]
    open_canvas(page, cluster, "unplaced", sets(*ids), links)

    expect(page.locator(".link-line")).to_have_count(len(links))
    expect(track(page, "n9", "error", "n1")).to_have_attribute("data-back", "true")
    assert drawing_faults(page) == []
    assert "layout" not in saved(page, cluster)


def test_no_track_passes_through_scattered_cards_and_unplaced_ones_move_no_others(cluster, page):
    dice = random.Random(7)
    layout = {
        f"n{column}_{row}": [column * 270 + row % 2 * 130, row * 100 + dice.randrange(10)]
        for column in range(6)
        for row in range(7)
    }
    links = [link for _ in range(30) for link in chain(*dice.sample(list(layout), 2))] + chain("n2_2", "late", "later")
    open_canvas(page, cluster, "scattered", sets(*layout, "later", "late"), links, layout=layout)
    assert drawing_faults(page) == []
    press(page, "Add a note")
    assert saved(page, cluster)["layout"].items() >= layout.items()


def test_the_minimap_moves_the_view_and_can_be_hidden(cluster, page):
    open_canvas(page, cluster, "mapped", sets("a", "b"), layout={"a": [0, 0], "b": [3000, 0]})
    page.keyboard.press("0")
    expect(head(page, "b")).not_to_be_in_viewport()
    page.mouse.click(*middle(page.locator(".react-flow__minimap-node").last))
    expect(head(page, "b")).to_be_in_viewport(ratio=1)
    assert is_inside(card(page, "b"), page.locator(".canvas"))
    press(page, "Minimap")
    expect(page.get_by_role("img", name="Map of the whole workflow")).to_be_hidden()


def test_a_double_click_opens_a_node_even_where_the_first_click_puts_a_panel_over_it(cluster, page):
    open_canvas(page, cluster, "doubled", sets("a", "b"), chain("a", "b"), layout={"a": [0, 0], "b": [1200, 0]})
    page.mouse.dblclick(*middle(card(page, "b")), delay=50)
    expect(page.get_by_role("region", name="Upstream")).to_be_visible()
    page.get_by_role("complementary", name="Node").blur()
    page.keyboard.press("Delete")
    assert wiring(saved(page, cluster)) == {"a b"}


def test_the_path_of_a_problem_is_lit_until_the_canvas_is_clicked(cluster, page):
    write = {"method": "POST", "url": "https://example.com", "body": {"expr": "nodes.think.output.reply"}}
    nodes = [{"id": "think", "type": "agent-request"}, {"id": "post", "type": "http", "input": write}, *sets("after")]
    open_canvas(page, cluster, "lit", nodes, chain("think", "post", "after"), permissions={"hosts": ["example.com"]})
    press(page, "1 warning")
    page.get_by_role("button", name='Data from "think"').click()
    expect(track(page, "think", "final", "post")).to_have_attribute("data-lit", "true")
    expect(page.locator(".card[data-lit]")).to_have_count(2)
    page.mouse.click(400, 750)
    expect(page.locator(".canvas [data-lit]")).to_have_count(0)


def test_a_viewer_can_select_and_find_but_change_nothing(cluster, open_page):
    cluster.cli("user", "create", "onlooker", "--role", "viewer")
    page = sign_in(open_page(cluster), "onlooker")
    open_canvas(page, cluster, "looked-at", sets("a", "b"), chain("a", "b"))
    expect(page.get_by_role("button", name="Add node")).to_be_hidden()
    card(page, "a").click()
    keys(page, "Delete", "Control+d", "Shift+ArrowDown", "t", "Control+f")
    choose(page, "b")
    expect(selected(page)).to_have_attribute("data-id", "b")
    expect(page.locator(".card")).to_have_count(2)
    assert draft_of(cluster, "looked-at")["revision"] == 1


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


def test_a_tool_call_added_on_an_agents_tool_route_runs_its_call_and_leads_back(cluster, page):
    open_canvas(page, cluster, "served", [{"id": "my-agent", "type": "agent-request"}])
    card(page, "my-agent").click()
    outlet(page, "my-agent", "tool").click()
    expect(page.get_by_role("dialog").get_by_role("option").first).to_contain_text("Agent")
    choose(page, "Tool call")
    document = saved(page, cluster)
    assert document["nodes"][1]["input"] == {"expr": "nodes['my-agent'].output"}
    assert wiring(document) == {"my-agent tool tool", "tool my-agent"}


def test_a_childs_routes_are_those_of_its_published_version_and_opening_lists_nothing_in_full(cluster, page):
    create_workflow(cluster, "judge", [{"id": "done", "type": "end"}], outcomes=["kept"])
    cluster.api().post("/workflows/judge/versions").raise_for_status()
    edit = {"revision": 1, "patch": [{"op": "replace", "path": "/outcomes", "value": ["unpublished"]}]}
    cluster.api().patch("/workflows/judge/draft", json=edit).raise_for_status()
    asked = []
    page.on("request", lambda request: asked.append(request.url))

    open_canvas(page, cluster, "judged", [{"id": "child", "type": "child-workflow", "workflow": "judge"}])

    expect(outlet(page, "child", "kept")).to_be_visible()
    assert [url for url in asked if url.endswith("/api/v1/workflows") or "limit=" in url] == []
