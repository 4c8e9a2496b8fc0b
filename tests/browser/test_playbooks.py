import json

from playwright.sync_api import expect

from tests.browser.pages import axe_findings, box, card, draft_of, expect_saved, press, result, run_status, track
from tests.support.documents import put
from tests.support.playbooks import code, conditional, playbook, retrying, text


def create(cluster, document):
    cluster.api().post("/workflows", json={"source": json.dumps(document)}).raise_for_status()
    return f"/workflows/{document['name']}"


def add(page, where, kind, label, field, words):
    press(page, f"Add a step {where}")
    page.get_by_role("menuitem", name=kind).click()
    expect(box(page, "Label")).to_be_focused()
    page.keyboard.type(label)
    box(page, field).fill(words)


def strongest_channels(element, style):
    """Such as "rgb" for amber, in which red is the strongest and blue the weakest."""
    red_green_blue = element.evaluate(
        """(element, style) => {
            const pen = document.createElement("canvas").getContext("2d");
            pen.fillStyle = getComputedStyle(element)[style];
            pen.fillRect(0, 0, 1, 1);
            return [...pen.getImageData(0, 0, 1, 1).data];
        }""",
        style,
    )
    return "".join(name for _, name in sorted(zip(red_green_blue, "rgb", strict=False), reverse=True))


def test_a_playbook_is_built_published_and_walked_with_no_yaml(page, cluster):
    page.goto("/")
    press(page, "New playbook")
    box(page, "Title").fill("Drawn playbook")
    press(page, "Create")
    press(page, "Code")
    box(page, "Code").fill("make test")
    add(page, "after code", "Conditional", "Green?", "Condition", "All tests passed.")
    add(page, "if Green? is false", "Text", "Mend", "Instructions", "Fix the **first** failure.")
    page.get_by_label("Then").select_option("code")
    expect(track(page, "text", "next", "code")).to_be_attached()
    expect_saved(page)
    assert draft_of(cluster, "drawn-playbook")["document"]["steps"] == [
        code("code"),
        conditional("conditional", label="Green?", condition="All tests passed.", onTrue="$end", onFalse="text"),
        text("text", label="Mend", content="Fix the **first** failure.", next="code"),
    ]

    press(page, "Publish")
    press(page.get_by_role("dialog"), "Publish")
    expect(page.get_by_text("Published v1")).to_be_visible()
    expect(page.get_by_role("button", name="Deploy")).to_have_count(0)
    press(page, "Walk")
    press(page, "Walk the draft myself")
    press(page, "Done")
    expect(page.get_by_role("region", name="Current step")).to_contain_text("All tests passed.")
    box(page, "Result").fill("All 12 of them")
    press(page, "True")
    expect(result(page)).to_contain_text("All 12 of them")


def test_steps_have_their_colours_and_branches_move_unless_motion_is_reduced(page, cluster):
    steps = conditional("ready"), code("build", "echo 'hi'", next="$end"), text("ask", content="**Ask** <img src=x>")
    page.goto(create(cluster, playbook(*steps, name="coloured")))
    yes, no = (track(page, "ready", *way).locator(".link-line") for way in (("true", "build"), ("false", "ask")))

    expect(card(page, "ask").locator("strong")).to_have_text("Ask")
    expect(card(page, "ask")).to_contain_text("<img src=x>")
    expect(card(page, "build").locator(".hljs-string")).to_have_text("'hi'")
    assert [strongest_channels(card(page, step), "backgroundColor")[0] for step in ("ask", "build")] == ["b", "g"]
    assert strongest_channels(card(page, "ready").locator(".diamond"), "stroke") == "rgb"
    assert [strongest_channels(line, "stroke")[0] for line in (yes, no)] == ["g", "r"]
    expect(no).to_have_css("animation-name", "none")
    assert axe_findings(page) == []
    page.emulate_media(reduced_motion="no-preference")
    expect(yes).to_have_css("animation-name", "march")
    expect(no).to_have_css("animation-name", "march")


def test_an_open_canvas_shows_an_agents_edits_and_its_walk(page, cluster):
    api = cluster.api()
    page.goto(create(cluster, retrying("watched-playbook")))
    expect(card(page, "ship")).to_be_attached()
    api.patch("/workflows/watched-playbook/draft", json={"revision": 1, "patch": [put("/steps/0/label", "Attempt")]})
    expect(card(page, "try")).to_contain_text("Attempt")

    walk = api.post("/playbooks/watched-playbook/walks").json()["id"]
    expect(card(page, "try")).to_have_attribute("data-status", "waiting")
    api.post(f"/walks/{walk}/reports", json={"turn": 1, "result": "Two tests failed"})
    api.post(f"/walks/{walk}/reports", json={"turn": 2, "branch": False})

    expect(track(page, "works", "false", "try")).to_have_attribute("data-taken", "true")
    expect(track(page, "works", "true", "ship")).to_have_attribute("data-taken", "false")
    expect(card(page, "try")).to_contain_text("\N{MULTIPLICATION SIGN}2")
    page.goto("/runs?workflow=watched-playbook")
    expect(page.get_by_role("list", name="Runs")).to_contain_text("Playbook walk · draft")
    page.get_by_role("list", name="Runs").get_by_role("link").click()
    expect(page.get_by_role("region", name="Reports")).to_contain_text("Two tests failed")
    press(page, "Cancel run")
    press(page, "Cancel the run")
    expect(run_status(page)).to_contain_text("Cancelled")
    expect(card(page, "try")).to_have_attribute("data-status", "cancelled")


def test_a_drag_and_a_deletion_are_undone_or_show_in_the_history(page, cluster):
    address = create(cluster, playbook(text("a"), text("b"), text("c"), name="rewired-playbook"))
    cluster.api().post(f"{address}/versions").raise_for_status()
    page.goto(address)

    card(page, "a").locator(".source").drag_to(card(page, "c"), steps=5)
    expect(card(page, "b").get_by_role("img", name="1 problem")).to_be_visible()
    press(page, "Undo")
    press(card(page, "b"), "b")
    page.keyboard.press("Delete")
    expect(track(page, "a", "next", "c")).to_be_attached()
    press(page, "Version history")
    page.get_by_role("link", name="Draft", exact=True).click()

    expect(page.get_by_role("complementary", name="Changes")).to_contain_text("content: Do b.")
