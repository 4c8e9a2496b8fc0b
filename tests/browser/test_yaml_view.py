"""The YAML view edits the same draft as the canvas."""

from playwright.sync_api import expect

from tests.browser.pages import axe_findings, box, card, create_workflow, draft_of, expect_saved, press

SOURCE = "name: {}\n# A comment\nstart: {}\nnodes:\n  - {{id: a, type: set, label: {}}}\n"


def open_yaml(cluster, page, name):
    page.goto(create_workflow(cluster, name, [{"id": "a", "type": "set", "label": "Old"}]))
    press(page, "YAML")
    text = box(page, "Workflow as YAML")
    expect(text).to_contain_text("{id: a, type: set, label: Old}")
    return text


def test_the_text_and_the_draft_follow_each_other_and_problems_have_lines(cluster, page):
    text = open_yaml(cluster, page, "as-text")
    text.fill(SOURCE.format("another-name", "nowhere", "Typed"))
    expect(card(page, "a")).to_contain_text("Typed")
    problems = page.get_by_role("list", name="Problems in the YAML")
    expect(problems.get_by_role("button", name="Line 1")).to_contain_text('The name stays "as-text"')
    expect(problems.get_by_role("button", name="Line 3")).to_contain_text("nowhere")
    expect_saved(page)
    expect(text).to_contain_text("# A comment")
    assert draft_of(cluster, "as-text")["document"]["start"] == "nowhere"
    assert axe_findings(page) == []

    press(page, "Undo")
    expect(text).to_contain_text("label: Old")
    expect(problems).to_be_hidden()


def test_broken_text_outlasts_a_reload_and_merges_once_it_is_mended(cluster, page, expected_errors):
    expected_errors.append("422")
    text = open_yaml(cluster, page, "broken-text")
    text.fill(SOURCE.format("broken-text", "a", "[Half"))
    expect(page.get_by_role("alert")).to_contain_text("kept, but not applied")
    expect(page.get_by_role("button", name="Line 5")).to_contain_text("not valid YAML")
    cluster.api().patch("/workflows/broken-text", json={"title": "Meanwhile"}).raise_for_status()

    page.reload()
    expect(card(page, "a")).to_contain_text("Old")
    press(page, "Open YAML")
    expect(text).to_contain_text("[Half")
    text.fill(SOURCE.format("broken-text", "a", "Whole"))
    expect(text).to_contain_text("title: Meanwhile")
    expect_saved(page)
    document = draft_of(cluster, "broken-text")["document"]
    assert (document["title"], document["nodes"][0]["label"]) == ("Meanwhile", "Whole")

    text.fill("")
    press(page, "Discard text")
    expect(text).to_contain_text("label: Whole")
