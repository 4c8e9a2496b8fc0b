"""No edit is lost, and none overwrites another unasked."""

import pytest
from playwright.sync_api import expect

from tests.browser.pages import box, card, create_workflow, draft_of, expect_saved, press


def open_node(cluster, page, name):
    page.goto(create_workflow(cluster, name, [{"id": "a", "type": "set"}]))
    card(page, "a").click()


def label_in(cluster, name):
    return draft_of(cluster, name)["document"]["nodes"][0].get("label")


def reload_despite_the_warning(page):
    warnings = []
    page.once("dialog", lambda dialog: (warnings.append(dialog.type), dialog.accept()))
    page.reload()
    assert warnings == ["beforeunload"]


@pytest.mark.parametrize(("choice", "label"), [("Overwrite with mine", "Mine"), ("Discard mine", "Theirs")])
def test_a_stale_save_is_refused_and_its_edits_are_kept_until_the_user_chooses(
    cluster, page, expected_errors, choice, label
):
    expected_errors.append("409")
    name = f"contested-{label.lower()}"
    open_node(cluster, page, name)
    patch = [{"op": "add", "path": "/nodes/0/label", "value": "Theirs"}]
    theirs = {"revision": draft_of(cluster, name)["revision"], "patch": patch}
    cluster.api().patch(f"/workflows/{name}/draft", json=theirs).raise_for_status()

    box(page, "Label").fill("Mine")
    expect(page.get_by_role("alert")).to_contain_text("changed elsewhere")
    reload_despite_the_warning(page)
    expect(card(page, "a")).to_contain_text("Mine")
    assert label_in(cluster, name) == "Theirs"

    press(page, choice)
    expect_saved(page)
    expect(card(page, "a")).to_contain_text(label)
    assert label_in(cluster, name) == label


def test_edits_made_while_saving_fails_survive_a_reload_and_are_saved_later(cluster, page, expected_errors):
    expected_errors.append("net::ERR_FAILED")
    open_node(cluster, page, "cut-off")
    page.route("**/draft", lambda route: route.abort() if route.request.method == "PATCH" else route.continue_())
    box(page, "Label").fill("Kept")
    expect(page.get_by_role("status", name="Save state")).to_contain_text("Not saved")

    reload_despite_the_warning(page)
    expect(card(page, "a")).to_contain_text("Kept")
    page.unroute("**/draft")
    expect_saved(page)
    assert label_in(cluster, "cut-off") == "Kept"


def test_a_save_whose_reply_was_lost_is_not_taken_for_a_conflict(cluster, page, expected_errors):
    expected_errors.append("net::ERR_FAILED")
    open_node(cluster, page, "unconfirmed")
    page.route("**/draft", lambda route: (route.fetch(), route.abort()), times=1)
    box(page, "Label").fill("First")
    expect(page.get_by_role("status", name="Save state")).to_contain_text("Not saved")
    box(page, "Label").fill("Second")
    expect_saved(page)
    assert label_in(cluster, "unconfirmed") == "Second"


def test_going_to_another_page_saves_at_once(cluster, page):
    open_node(cluster, page, "left")
    with page.expect_response(lambda response: response.request.method == "PATCH"):
        box(page, "Label").fill("Last words")
        page.get_by_role("link", name="Runs").click()
    assert label_in(cluster, "left") == "Last words"
