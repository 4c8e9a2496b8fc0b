"""No edit is lost, and none overwrites another unasked."""

import pytest
from playwright.sync_api import expect

from tests.browser.pages import axe_findings, box, card, create_workflow, draft_of, expect_saved, press, sign_in

NODES = [{"id": "a", "type": "set"}, {"id": "b", "type": "set"}]
LINKS = [{"from": "a", "to": "b"}]


def open_new(cluster, page, name):
    page.goto(create_workflow(cluster, name, NODES, LINKS))
    expect_saved(page)


def another_tab(page):
    tab = page.context.new_page()
    tab.goto(page.url)
    expect(card(tab, "a")).to_be_visible()
    return tab


def relabel(page, node, label):
    card(page, node).click()
    box(page, "Label").fill(label)


def labels_in(cluster, name):
    return [node.get("label") for node in draft_of(cluster, name)["document"]["nodes"]]


def save_state(page):
    return page.get_by_role("status", name="Save state")


def edit_by_api(cluster, name, *patch):
    edit = {"revision": draft_of(cluster, name)["revision"], "patch": patch}
    cluster.api().patch(f"/workflows/{name}/draft", json=edit).raise_for_status()


def labelling(index, label):
    return {"op": "add", "path": f"/nodes/{index}/label", "value": label}


@pytest.fixture
def cut_off(expected_errors):
    """From then on that tab's saves fail, until `unroute`."""
    expected_errors += ["net::ERR_FAILED", "409"]
    return lambda page: page.route(
        "**/draft", lambda route: route.abort() if route.request.method == "PATCH" else route.fallback()
    )


def reload_despite_the_warning(page):
    warnings = []
    page.once("dialog", lambda dialog: (warnings.append(dialog.type), dialog.accept()))
    page.reload()
    assert warnings == ["beforeunload"]


def test_two_tabs_follow_each_other_and_undo_takes_back_only_ones_own_edit(cluster, page, expected_errors):
    expected_errors.append("409")
    open_new(cluster, page, "shared")
    tab = another_tab(page)
    relabel(page, "a", "First tab")
    relabel(tab, "b", "Second tab")
    expect(card(tab, "a")).to_contain_text("First tab")
    expect(card(page, "b")).to_contain_text("Second tab")

    press(page, "Undo")
    expect(card(tab, "a")).not_to_contain_text("First tab")
    assert labels_in(cluster, "shared") == [None, "Second tab"]

    edit_by_api(cluster, "shared", labelling(1, "By script"))
    expect(box(tab, "Label")).to_have_value("By script")
    press(page, "Redo")
    expect_saved(page)
    assert labels_in(cluster, "shared") == ["First tab", "By script"]


def test_conflicts_keep_both_sides_through_a_reload_and_are_chosen_one_by_one(cluster, page, cut_off):
    open_new(cluster, page, "contested")
    cut_off(page)
    relabel(page, "a", "My a")
    relabel(page, "b", "My b")
    press(page, "Settings")
    box(page, "Title").fill("Uncontested")
    removals = [{"op": "remove", "path": path} for path in ("/nodes/1", "/connections/0")]
    edit_by_api(cluster, "contested", labelling(0, "Their a"), *removals)
    page.unroute("**/draft")
    expect(save_state(page)).to_have_text("Conflict")
    assert draft_of(cluster, "contested")["document"]["title"] == "Uncontested"

    reload_despite_the_warning(page)
    expect(page.get_by_role("alert")).to_contain_text("2 conflicts")
    expect(card(page, "a")).to_contain_text("My a")
    assert labels_in(cluster, "contested") == ["Their a"]

    press(page, "Review")
    field, node = page.get_by_role("dialog").get_by_role("listitem").all()
    expect(field).to_contain_text("My a")
    expect(node).to_contain_text("Deleted")
    assert axe_findings(page) == []
    press(node, "Keep mine")
    press(field, "Keep theirs")
    expect_saved(page)
    assert labels_in(cluster, "contested") == ["Their a", "My b"]
    assert draft_of(cluster, "contested")["document"]["connections"] == LINKS


def test_an_offline_edit_merges_with_what_happened_meanwhile(cluster, page, expected_errors):
    expected_errors += ["net::ERR_", "WebSocket connection", "409"]
    open_new(cluster, page, "offline")
    card(page, "a").click()
    page.wait_for_load_state("networkidle")
    page.context.set_offline(True)
    box(page, "Label").fill("On the train")
    expect(save_state(page)).to_contain_text("Not saved")
    edit_by_api(cluster, "offline", labelling(1, "In the office"))
    page.context.set_offline(False)
    expect_saved(page)
    expect(card(page, "b")).to_contain_text("In the office")
    assert labels_in(cluster, "offline") == ["On the train", "In the office"]


def test_the_edits_of_closed_tabs_are_saved_by_their_own_user_and_an_open_tabs_are_left(cluster, page, cut_off):
    open_new(cluster, page, "closed")
    tab = another_tab(page)
    for each, node in ((page, "a"), (tab, "b")):
        cut_off(each)
        relabel(each, node, "Left behind")
        expect(save_state(each)).to_contain_text("Not saved")
        # A closing tab lets through a retry that Playwright is holding, so there must be no more of them.
        each.evaluate("() => { for (let n = setTimeout(Date); n; n--) clearTimeout(n); window.setTimeout = () => 0 }")
    third = another_tab(page)
    expect_saved(third)
    assert labels_in(cluster, "closed") == [None, None]
    third.goto("/runs")
    page.close()
    tab.close()

    cluster.api("colleague", "editor")
    for user in ("colleague", "operator"):
        third.context.clear_cookies()
        sign_in(third, user)
        expect(third.get_by_text("This browser holds edits")).to_have_count(2 if user == "operator" else 0)
        third.goto("/workflows/closed")
        expect(card(third, "a")).to_be_visible()
        expect(third.get_by_text("Left behind")).to_have_count(2 if user == "operator" else 0)
    expect_saved(third)
    assert labels_in(cluster, "closed") == ["Left behind", "Left behind"]
    assert not [key for key in third.evaluate("Object.keys(localStorage)") if "unsaved" in key]


def test_an_edit_outlasts_a_server_restart_and_news_comes_again(cluster, page, expected_errors):
    expected_errors += ["net::ERR_", "WebSocket connection"]
    open_new(cluster, page, "restarted")
    card(page, "a").click()
    page.wait_for_load_state("networkidle")
    cluster.kill()
    try:
        box(page, "Label").fill("While it was down")
        expect(save_state(page)).to_contain_text("Not saved")
    finally:
        cluster.start()
    expect_saved(page)
    edit_by_api(cluster, "restarted", labelling(1, "Afterwards"))
    expect(card(page, "b")).to_contain_text("Afterwards")
    assert labels_in(cluster, "restarted") == ["While it was down", "Afterwards"]


def test_a_save_whose_reply_was_lost_is_not_taken_for_a_conflict(cluster, page, expected_errors):
    expected_errors.append("net::ERR_FAILED")
    page.route_web_socket("**/ws/drafts/*", lambda socket: None)
    open_new(cluster, page, "unconfirmed")
    page.route("**/draft", lambda route: (route.fetch(), route.abort()), times=1)
    relabel(page, "a", "First")
    expect(save_state(page)).to_contain_text("Not saved")
    edit_by_api(cluster, "unconfirmed", labelling(1, "Theirs"))
    box(page, "Label").fill("Second")
    expect_saved(page)
    assert labels_in(cluster, "unconfirmed") == ["Second", "Theirs"]


def test_a_tab_follows_a_rename_with_its_unsaved_edits_and_hears_of_a_deletion(cluster, page, cut_off):
    open_new(cluster, page, "before")
    cut_off(page)
    relabel(page, "a", "Unsaved")
    expect(save_state(page)).to_contain_text("Not saved")
    cluster.api().patch("/workflows/before", json={"name": "after"}).raise_for_status()
    expect(page).to_have_url(f"{cluster.url}/workflows/after")
    expect(card(page, "a")).to_contain_text("Unsaved")
    page.unroute("**/draft")
    expect_saved(page)
    assert labels_in(cluster, "after") == ["Unsaved", None]

    cluster.api().delete("/workflows/after").raise_for_status()
    expect(page.get_by_role("alert")).to_contain_text("has been deleted")


def test_going_to_another_page_saves_at_once(cluster, page):
    open_new(cluster, page, "left")
    with page.expect_response(lambda response: response.request.method == "PATCH"):
        relabel(page, "a", "Last words")
        page.get_by_role("link", name="Runs").click()
    assert labels_in(cluster, "left") == ["Last words", None]
