"""The bodies of maps, loops and triggers, edited where they stand."""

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
    saved,
    sets,
    wiring,
)
from tests.browser.pages import card, choose, press, start_run, track


def each(id, nodes, connections=()):
    body = {"start": nodes[0]["id"], "nodes": nodes, "connections": list(connections)}
    return {"id": id, "type": "map", "items": [1, 2], "body": body}


def test_a_body_grows_at_any_depth_and_its_neighbours_make_way(cluster, page):
    open_canvas(page, cluster, "nested", [each("outer", sets("a")), *sets("after")], chain("outer", "after"))
    outlet(page, "a").click()
    choose(page, "Loop")
    keys(page, "i")
    choose(page, "Sleep")

    outer = saved(page, cluster)["nodes"][0]["body"]
    inner = outer["nodes"][1]["body"]
    assert (wiring(outer), inner["start"], wiring(inner)) == ({"a loop"}, "sleep", {"sleep loop_result"})
    assert is_inside(card(page, "loop_result"), card(page, "loop"))
    assert is_inside(card(page, "loop"), card(page, "outer"))
    frame = card(page, "outer").bounding_box()
    assert card(page, "after").bounding_box()["x"] > frame["x"] + frame["width"]
    assert drawing_faults(page) == []


def test_a_card_is_dragged_into_a_body_and_leaves_it_only_when_unconnected(cluster, page):
    layout = {"frame": [0, 0], "a": [0, 0], "b": [300, 120], "loose": [800, 0]}
    open_canvas(
        page, cluster, "moved-in", [each("frame", sets("a", "b"), chain("a", "b")), *sets("loose")], layout=layout
    )

    def body():
        return [node["id"] for node in saved(page, cluster)["nodes"][0]["body"]["nodes"]]

    drag(page, middle(card(page, "loose")), middle(card(page, "a"), down=150))
    assert body() == ["a", "b", "loose"]
    drag(page, middle(card(page, "b")), middle(card(page, "b"), right=300))
    assert body() == ["a", "b", "loose"]
    assert is_inside(card(page, "b"), card(page, "frame"))
    drag(page, middle(card(page, "loose")), middle(card(page, "loose"), down=220))
    assert body() == ["a", "b"]

    drag(page, middle(outlet(page, "a")), middle(card(page, "loose")))
    expect(page.get_by_text("A connection cannot leave the body of frame")).to_be_visible()
    drag(page, middle(outlet(page, "loose")), middle(card(page, "b")))
    drag(page, middle(head(page, "frame")), middle(head(page, "frame"), down=-60))
    document = saved(page, cluster)
    assert (wiring(document), wiring(document["nodes"][0]["body"])) == ({"loose frame"}, {"a b"})
    assert (document["layout"]["frame"][1] < 0, document["layout"]["a"]) == (True, [0, 0])


def test_an_emptied_body_offers_to_add_a_node_which_becomes_its_start(cluster, page):
    open_canvas(page, cluster, "emptied", [each("frame", sets("a"))])
    card(page, "a").click()
    keys(page, "Delete")
    press(page, "Add a node inside")
    choose(page, "Code")
    assert saved(page, cluster)["nodes"][0]["body"]["start"] == "code"


def test_an_approval_added_to_a_map_shows_the_item(cluster, page):
    open_canvas(page, cluster, "each-approved", [each("frame", sets("a"))])
    outlet(page, "a").click()
    choose(page, "Approval")
    assert saved(page, cluster)["nodes"][0]["body"]["nodes"][1]["input"] == {"details": {"expr": "item"}}


def test_steps_inside_bodies_show_their_state_in_the_editor_and_on_the_runs_page(cluster, page):
    inner = each("inner", [*sets("a"), {"id": "rest", "type": "sleep", "duration": "1d"}], chain("a", "rest"))
    open_canvas(page, cluster, "watched-bodies", [each("outer", [inner])])
    start_run(page)
    expect(card(page, "rest")).to_have_attribute("data-status", "waiting")
    page.goto(f"/runs/{page.url.partition('run=')[2]}")
    expect(card(page, "a")).to_contain_text("\N{MULTIPLICATION SIGN}4")
    expect(track(page, "a", "next", "rest")).to_have_attribute("data-taken", "true")
    card(page, "rest").click()
    expect(page.get_by_role("complementary", name="Node")).to_contain_text("Sleep")
