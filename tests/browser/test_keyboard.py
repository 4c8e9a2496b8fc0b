"""Working on the canvas without a pointer."""

from playwright.sync_api import expect

from tests.browser.drawing import chain, keys, open_canvas, saved, selected, sets, wiring
from tests.browser.pages import box, card, choose, draft_of


def test_nodes_are_selected_moved_added_and_connected_and_each_step_is_undone_and_redone(cluster, page):
    open_canvas(page, cluster, "typed", sets("a", "b"), chain("a", "b"))
    before = saved(page, cluster)
    keys(page, "ArrowRight", "ArrowRight")
    expect(selected(page)).to_have_attribute("data-id", "b")
    keys(page, "Shift+ArrowDown", "Shift+ArrowDown", "n")
    choose(page, "End")
    keys(page, "ArrowLeft", "c")
    choose(page, "on error end", "End")
    keys(page, "Control+ArrowLeft", "Control+d")
    expect(card(page, "b_2")).to_be_visible()
    after = saved(page, cluster)
    assert (wiring(after), after["layout"]["b"]) == ({"a b", "b end", "b error end", "a_2 b_2"}, [300, 40])

    keys(page, *["Control+z"] * 4)
    assert saved(page, cluster) == before
    keys(page, *["Control+Shift+z"] * 4)
    assert saved(page, cluster) == after


def test_keys_typed_in_a_field_are_not_shortcuts(cluster, page):
    open_canvas(page, cluster, "shielded", sets("a"))
    keys(page, "s")
    box(page, "Text of the note").press_sequentially("nts?")
    keys(page, "Backspace", "Escape")
    assert [note["text"] for note in saved(page, cluster)["layout"]["$notes"].values()] == ["nts"]
    keys(page, "?")
    expect(page.get_by_role("dialog", name="Keyboard shortcuts")).to_contain_text("Duplicate")


def test_find_looks_inside_nodes_and_the_palette_runs_commands(cluster, page):
    nodes = [*sets("a"), {"id": "far", "type": "set", "input": {"template": "A needle for {{ input }}"}}]
    open_canvas(page, cluster, "haystack", nodes, chain("a", "far"), layout={"a": [0, 0], "far": [9000, 0]})
    keys(page, "Control+f")
    choose(page, "needle")
    expect(card(page, "far").get_by_role("heading")).to_be_in_viewport(ratio=1)
    keys(page, "Control+k")
    choose(page, "Make it the start")
    assert saved(page, cluster)["start"] == "far"
    keys(page, "Control+k")
    choose(page, "Show problems")
    expect(page.get_by_role("complementary", name="Problems")).to_be_visible()


def reading(old):
    """Every way to read a node, and text that only looks like one. `old` is how its id follows `nodes`."""
    key = old.strip(".[']")
    return {
        "dotted": {"expr": f"nodes{old}.output ~ 'nodes.a' ~ nodes.ab.output"},
        "quoted": {"expr": f'nodes["{key}"].output if "{key}" in nodes else input.nodes.a'},
        "joined": {"expr": f"nodes.both.output{old}"},
        "text": {
            "template": "nodes.a {{ {'}}': {'k': nodes" + old + "}} }} {# nodes.a #}{% raw %}{{ nodes.a }}{% endraw %}"
        },
        "block": [{"template": "{% if nodes" + old + " is defined %}nodes.a{% endif %}"}],
        "plain": "{{ nodes.a }}",
        "kept": {"literal": {"expr": "nodes.a"}},
    }


def renamable(id, old):
    body = {"start": "reader", "nodes": [{"id": "reader", "type": "set", "input": reading(old)}]}
    join = {"id": "both", "type": "join", "write": {"literal": {"expr": f"output{old}"}}}
    return {
        "nodes": [*sets(id, "ab"), join, {"id": "each", "type": "map", "items": [], "body": body}],
        "connections": chain(id, "ab", "both", "each") + chain(id, "both"),
        "stateSchema": {"properties": {"literal": {"default": {"expr": "nodes.a"}}}},
        "layout": {id: [0, 0]},
        "pins": {id: {"steps": [{"output": 1}]}, "ab": {"steps": [{"output": {"expr": f"nodes{old}.output"}}]}},
    }


def test_renaming_rewrites_what_reads_the_node_and_nothing_else(cluster, page):
    open_canvas(page, cluster, "renamed", **renamable("a", ".a"))
    keys(page, "ArrowRight", "F2")
    dialog = page.get_by_role("dialog")
    for id, refusal in (("reader", "Another node is called"), ("no good", "An id has letters")):
        box(dialog, "Id").fill(id)
        keys(page, "Enter")
        expect(dialog.get_by_role("alert")).to_contain_text(refusal)
    box(dialog, "Id").fill("first-step")
    keys(page, "Enter")

    expect(selected(page)).to_have_attribute("data-id", "first-step")
    assert saved(page, cluster) == {"name": "renamed", "start": "first-step"} | renamable(
        "first-step", "['first-step']"
    )
    assert [problem for problem in draft_of(cluster, "renamed")["problems"] if problem["severity"] == "error"] == []
