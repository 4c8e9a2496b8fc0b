"""From the printed link to an event in a calendar."""

import threading

import pytest
from playwright.sync_api import expect

from tests.browser.pages import box, card, press, request_card, result, run_status, start_run, track
from tests.support.cluster import MODES, PASSWORD, Cluster
from tests.support.model_server import ModelServer, Reply, call


def become_first_admin(page, cluster):
    page.goto(cluster.setup_link)
    page.get_by_label("Username").fill("newcomer")
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Password confirmation").fill(PASSWORD)
    press(page, "Create account")
    page.get_by_role("link", name="Schedule a meeting").click()


def ask_for_a_meeting(page, title):
    start_run(page, {"What should be scheduled?": title})
    expect(card(page, "ask")).to_have_attribute("data-status", "asking")


def name_the_attendees(page):
    question = request_card(page, "Question: Who should be invited?")
    box(question, "Your answer").fill("team@example.com")
    press(question, "Send answer")


def meeting_script(title, hold=None):
    return [
        call("ask_user", question="Who should be invited?"),
        {"title": title, "attendees": ["team@example.com"], "date": "2031-03-04", "minutes": 30},
        Reply('{"choice": 0, "message": "How about the first free time?"}', hold=hold),
    ]


def calendar(cluster):
    return (cluster.data / "examples/calendar.ics").read_text()


@pytest.mark.parametrize("mode", MODES)
def test_a_newcomer_approves_one_meeting_on_the_canvas_and_declines_one_in_the_inbox(mode, tmp_path, open_page):
    go_on = threading.Event()
    with (
        ModelServer(meeting_script("Design review", go_on) + meeting_script("Budget talk")) as model,
        Cluster(mode, tmp_path, {"OPENAI_API_KEY": "a-key-for-tests", "OPENAI_BASE_URL": model.url}) as cluster,
        open_page(cluster) as page,
    ):
        become_first_admin(page, cluster)
        ask_for_a_meeting(page, "Set up a design review")
        expect(page.get_by_text("Pinned")).to_have_count(0)
        name_the_attendees(page)

        expect(card(page, "propose")).to_have_attribute("data-status", "running")
        expect(card(page, "propose")).to_contain_text('{"choic')
        expect(card(page, "extract")).to_contain_text("\N{MULTIPLICATION SIGN}2")
        go_on.set()

        approval = request_card(page, "Approval: Book “Design review”?")
        expect(approval).to_contain_text("calendar/create_event")
        press(approval, "Approve")
        expect(result(page)).to_contain_text("“Design review” is booked")
        expect(track(page, "approved", "true", "create")).to_have_attribute("data-taken", "true")
        expect(track(page, "approved", "false", "respond")).to_have_attribute("data-taken", "false")
        assert "SUMMARY:Design review" in calendar(cluster)
        assert model.requests[1]["messages"][-1]["content"] == "team@example.com"

        ask_for_a_meeting(page, "Set up a budget talk")
        page.get_by_role("link", name="Inbox").click()
        expect(page.get_by_role("status", name="1 open")).to_be_visible()
        name_the_attendees(page)
        approval = request_card(page, "Approval: Book “Budget talk”?")
        box(approval, "Comment").fill("Not this week")
        press(approval, "Decline")
        expect(page.get_by_text("Nothing needs you")).to_be_visible()

        page.get_by_role("radio", name="Done").click()
        expect(approval).to_contain_text("Not this week")
        approval.get_by_role("link", name="Schedule a meeting").click()
        expect(result(page)).to_contain_text("Nothing was booked.")
        expect(card(page, "create")).not_to_have_attribute("data-status", "done")
        assert calendar(cluster).count("BEGIN:VEVENT") == 1


def test_with_no_model_the_example_runs_on_pins_and_books_the_arguments_as_edited(tmp_path, open_page):
    with Cluster("embedded", tmp_path) as cluster, open_page(cluster) as page:
        # With this, no toolset is asked for its tools.
        page.route("**/api/v1/tools?*", lambda route: route.fulfill(json={"items": [], "next": None}))
        become_first_admin(page, cluster)
        expect(page.get_by_role("button", name="No problems")).to_be_visible()
        page.unroute_all()
        expect(card(page, "extract")).to_contain_text("Pinned")
        expect(card(page, "propose")).to_contain_text("Pinned")
        ask_for_a_meeting(page, "Design review")
        name_the_attendees(page)

        approval = request_card(page, "Approval: Book “Design review”?")
        press(approval, "Edit")
        box(approval, "Title").fill("Design critique")
        press(approval, "Approve")
        expect(result(page)).to_contain_text("“Design critique” is booked")
        assert "SUMMARY:Design critique" in calendar(cluster)

        card(page, "propose").click()
        expect(page.get_by_role("region", name="Pinned output")).to_contain_text("The first free time is")
        press(page, "Add a provider")
        expect(page.get_by_role("dialog")).to_be_visible()


def test_the_canvas_catches_up_after_a_reload_and_after_a_server_restart(cluster, page, expected_errors):
    expected_errors += ["WebSocket connection", "net::ERR_"]
    page.goto("/workflows/schedule-meeting")
    ask_for_a_meeting(page, "Design review")
    page.reload()
    expect(card(page, "ask")).to_have_attribute("data-status", "asking")

    sockets = []
    page.on("websocket", lambda socket: sockets.append(socket.url))
    cluster.kill()
    expect(run_status(page)).to_contain_text("Reconnecting")
    # Offline, the page misses what happens next and must fetch it from the journal.
    page.context.set_offline(True)
    cluster.start()
    run = page.url.partition("?run=")[2]
    [question] = cluster.api().get(f"/inbox?run={run}").json()["items"]
    cluster.api().post(f"/inbox/{question['id']}/answer", json={"decision": "submit", "value": "team@example.com"})
    assert cluster.api().get(f"/runs/{run}?wait=30").json()["status"] == "waiting"
    page.context.set_offline(False)

    press(request_card(page, "Approval: Book “Design review”?"), "Approve")
    expect(result(page)).to_contain_text("is booked")
    expect(card(page, "extract")).to_contain_text("\N{MULTIPLICATION SIGN}2")
    resumed_from = {url.partition("after=")[2] for url in sockets if "/ws/runs/" in url}
    assert len(resumed_from) == 1
    assert resumed_from != {"0"}
