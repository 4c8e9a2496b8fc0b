"""Publishing, comparing and restoring."""

from playwright.sync_api import expect

from tests.browser.drawing import chain, sets
from tests.browser.pages import axe_findings, card, create_workflow, draft_of, press
from tests.browser.releasing import confirm, dialog, follow, greeting, listed, publish, redraft, release

END = {"id": "end", "type": "end"}


def each(*inside):
    body = {"start": inside[0], "nodes": sets(*inside), "connections": chain(*inside)}
    return {"id": "each", "type": "map", "items": [1, 2], "body": body}


def marks(page):
    cards = page.locator(".react-flow__node:has(article[data-change])").all()
    return {each.get_attribute("data-id"): each.get_by_role("article").get_attribute("data-change") for each in cards}


def test_publishing_sums_up_the_changes_and_makes_no_version_of_none(cluster, page):
    page.goto(create_workflow(cluster, "summed", [greeting("Hello")], start="nowhere"))
    press(page, "Publish")
    expect(page.get_by_text("Fix the errors first")).to_be_visible()

    redraft(cluster, "summed", start="greet")
    release(cluster, "summed")
    page.reload()
    publish(page)
    expect(page.get_by_text("Nothing that affects a run has changed since version 1")).to_be_visible()

    redraft(cluster, "summed", start="a", nodes=[*sets("a"), greeting("Hi")], connections=chain("a", "greet"))
    page.reload()
    press(page, "Publish")
    changes = listed(page, "Changes since version 1")
    expect(changes).to_have_text(["Workflowstart", "anode", "Greetinput", "a → Greetconnection"])
    assert axe_findings(page) == []
    confirm(page, "Publish")
    press(page, "Version history")
    expect(listed(page, "Versions")).to_contain_text(["No unpublished changes", "Version 2", "Version 1"])


def test_a_comparison_draws_what_was_removed_where_it_stood(cluster, page):
    layout = {"first": [0, 0], "gone": [300, 0], "replaced": [600, 0], "each": [0, 400], "end": [900, 400]}
    nodes = [*sets("first", "gone", "replaced"), each("kept", "inner"), END]
    create_workflow(cluster, "compared", nodes, chain(*layout), layout=layout)
    release(cluster, "compared")
    layout = {"first": [0, 0], "new": [600, 0], "each": [0, 400], "end": [900, 400]}
    nodes = [*sets("first", "new"), each("kept"), END | {"input": {"size": "1", "same": True}}]
    redraft(cluster, "compared", nodes=nodes, connections=chain(*layout), layout=layout)
    release(cluster, "compared")
    redraft(cluster, "compared", nodes=[*nodes[:-1], END | {"input": {"size": 1, "same": True}}])

    page.goto("/workflows/compared/versions")
    expect(card(page, "gone")).to_be_visible()
    assert marks(page) == dict.fromkeys(["gone", "replaced", "inner"], "removed") | {"new": "added", "end": "changed"}
    for name in ("first on next to gone, removed", "kept on next to inner, removed", "first on next to new, added"):
        expect(page.get_by_label(f"From {name}")).to_be_attached()
    first, gone, new, replaced = (card(page, node).bounding_box() for node in ("first", "gone", "new", "replaced"))
    assert (gone["y"], round(gone["x"] - first["x"])) == (first["y"], round(new["x"] - gone["x"]))
    assert (replaced["x"], replaced["y"] > new["y"] + new["height"]) == (new["x"], True)
    card(page, "gone").click()
    expect(page.get_by_role("complementary", name="Changes")).to_contain_text("id: gone")
    assert axe_findings(page) == []

    follow(page, "Draft")
    expect(page.get_by_text("From version 2 to the draft")).to_be_visible()
    card(page, "end").click()
    expect(page.get_by_role("term")).to_have_text(["input.size"])
    expect(page.locator(".field-value")).to_have_text(['"1"', "1"])

    page.get_by_label("Before").select_option("Version 1")
    page.get_by_role("radio", name="Text").click()
    text = page.get_by_role("region", name="Differences as text")
    expect(text.locator("[data-change=removed]").first).to_contain_text("gone")
    expect(text).to_contain_text("+++ compared@draft")
    assert axe_findings(page) == []


def test_restoring_says_what_would_be_lost_and_spares_an_edit_that_it_has_not_shown(cluster, page, expected_errors):
    expected_errors.append("409")
    create_workflow(cluster, "restored", [greeting("Hello")])
    release(cluster, "restored")
    redraft(cluster, "restored", nodes=[greeting("Unpublished")])

    page.goto("/workflows/restored/versions")
    press(page, "Restore v1 to draft")
    lost = listed(page, "What the draft would lose")
    expect(lost).to_have_text(["Greetinput"])
    redraft(cluster, "restored", description="A colleague's edit")
    press(page, "Discard and restore")
    expect(dialog(page).get_by_role("alert")).to_be_visible()
    expect(lost).to_have_text(["Workflowdescription", "Greetinput"])

    confirm(page, "Discard and restore")
    expect(page).to_have_url("/workflows/restored")
    assert draft_of(cluster, "restored")["document"]["nodes"] == [greeting("Hello")]
