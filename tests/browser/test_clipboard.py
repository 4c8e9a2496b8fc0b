"""Copying and pasting nodes as YAML."""

import pytest
from playwright.sync_api import expect

from runtime.language.yaml_text import parse_yaml
from tests.browser.drawing import chain, drawing_faults, keys, open_canvas, saved, selected, sets, wiring
from tests.browser.pages import card, draft_of

NODE = "id: pasted\ntype: set\ninput: {answer: no, at: 12:30, day: 2027-01-04}\n"


@pytest.fixture
def page(page):
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    return page


def paste(page, text):
    page.evaluate("(text) => navigator.clipboard.writeText(text)", text)
    keys(page, "Control+v")


def test_nodes_cut_in_one_tab_arrive_in_another_with_new_ids_and_what_they_need(cluster, page):
    recall = {"id": "a", "type": "tool-call", "input": {"tool": "memory", "arguments": {"key": "k"}}}
    fetch = {"id": "b", "type": "http", "input": {"url": {"template": "https://one.example/{{ nodes.a.output }}"}}}
    fetch["write"] = {"seen": {"expr": "output"}}
    tools = [{"id": "memory", "tool": "std/memory_get", "consent": "ask"}, {"tool": "std/send_mail"}]
    needs = {
        "permissions": {"tools": tools, "hosts": ["one.example", "two.example"]},
        "stateSchema": {"properties": {"seen": {"reducer": "append"}, "other": {}}},
        "pins": {"a": {"steps": [{"output": 1}]}},
    }
    open_canvas(page, cluster, "giver", [recall, fetch, *sets("c")], chain(*"abc"), **needs)
    keys(page, "ArrowRight", "Control+ArrowRight", "Control+x")
    expect(card(page, "a")).to_be_hidden()
    assert parse_yaml(page.evaluate("navigator.clipboard.readText()")).data["nodes"] == [recall, fetch]

    other = page.context.new_page()
    own = {"id": "memory", "tool": "std/memory_set"}
    open_canvas(other, cluster, "taker", sets("a"), permissions={"tools": [own]})
    keys(other, "Control+v")
    expect(selected(other)).to_have_count(2)
    expect(other.get_by_text("permitted std/memory_get, one.example")).to_be_visible()

    document = saved(other, cluster)
    _, recalled, fetched = document["nodes"]
    assert (recalled["id"], recalled["input"]["tool"], wiring(document)) == ("a_2", "memory_2", {"a_2 b"})
    assert fetched["input"]["url"] == {"template": "https://one.example/{{ nodes.a_2.output }}"}
    assert document["permissions"] == {"tools": [own, tools[0] | {"id": "memory_2"}], "hosts": ["one.example"]}
    assert (document["stateSchema"]["properties"].keys(), document["pins"].keys()) == ({"seen"}, {"a_2"})
    assert {problem["code"] for problem in draft_of(cluster, "taker")["problems"]} == {"unreachable"}
    assert drawing_faults(other) == []
    keys(other, "Control+z")
    assert saved(other, cluster)["permissions"] == {"tools": [own]}


def test_a_pasted_end_keeps_its_outcome_and_so_do_those_already_there(cluster, page):
    open_canvas(page, cluster, "ended", [{"id": "done", "type": "end"}])
    paste(page, "outcomes: [paid]\nnodes: [{id: done, type: end}]")
    expect(card(page, "done_2")).to_be_visible()
    document = saved(page, cluster)
    assert (document["outcomes"], [end.get("outcome") for end in document["nodes"]]) == (["ok", "paid"], [None, "paid"])


def test_text_is_read_as_the_server_reads_it_however_it_was_saved(cluster, page):
    open_canvas(page, cluster, "pasted-into", sets("a"))
    variants = [
        NODE,
        "\ufeff" + NODE.replace("\n", "\r\n"),
        f"\n\n---\n{NODE}\n\n",
        "  - " + NODE.replace("\n", "\n    "),
    ]
    for count, text in enumerate(variants, 2):
        paste(page, text)
        expect(page.locator(".card")).to_have_count(count)
    assert [node["input"] for node in saved(page, cluster)["nodes"][1:]] == [parse_yaml(NODE).data["input"]] * 4


def test_text_that_is_not_nodes_is_refused_and_changes_nothing(cluster, page):
    open_canvas(page, cluster, "unpasted", sets("a"))
    before = saved(page, cluster)
    bomb = "k0: &k0 [1, 1]\n" + "".join(f"k{n}: &k{n} [{f'*k{n - 1}, ' * 9}]\n" for n in range(1, 9))
    refusals = {
        "Just some words": "It has no nodes",
        "nodes: [": "at line 1",
        "[{id: b, type: set}, {id: c}]": "Every node needs an id and a type",
        "[{id: b, type: set}, {id: b, type: set}]": 'Two nodes have the id "b"',
        "{id: b, type: set, input: .inf}": "not a finite number",
        bomb: "Excessive alias count",
    }
    for text, refusal in refusals.items():
        paste(page, text)
        expect(page.get_by_text(refusal)).to_be_visible()
    assert saved(page, cluster) == before
