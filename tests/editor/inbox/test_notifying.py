from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from ipaddress import ip_network

import pytest
from django.db import connection
from django.utils import timezone

from editor.inbox.models import Outbox, Webhook
from editor.inbox.notifying.sending import notify
from editor.runs.models import Run
from tests.support.documents import refusal
from tests.support.web_server import Page, WebServer

SITE = "https://flowyard.example.com"
SECRET = "services/T1/very-secret"
ADMIN = "/admin/inbox/webhook/"


@pytest.fixture(autouse=True)
def site(settings):
    settings.PUBLIC_URL, settings.ALLOWED_NETWORKS = SITE, [ip_network("127.0.0.0/8")]


@pytest.fixture
def later(monkeypatch):
    """Moves the clock on, and lets the scheduler have a turn."""

    def later(**pause):
        then = timezone.now() + timedelta(**pause)
        monkeypatch.setattr(timezone, "now", lambda: then)
        notify()

    return later


@pytest.fixture
def slack(workspace):
    with WebServer(lambda _: Page(b"ok")) as server:
        Webhook.objects.create(workspace=workspace, name="#approvals", url=f"{server.url}/{SECRET}")
        yield server


def texts(slack):
    return [received.json["text"] for received in slack.requests]


def test_those_who_may_answer_are_mailed_a_link_and_no_arguments(ask, person, mails):
    person("ann", "approver", "finance"), person("bob"), person("vic", "viewer", "finance")
    request = ask("Refund\nA-1?", assignees=["finance", "out@example.com"], arguments={"card": "4242"})

    notify()
    notify()

    (mail,) = mails
    assert (mail["To"], mail["Subject"]) == ("ann@example.com", "[Refunds] Approval needed: Refund A-1?")
    assert SITE + request in mail.get_content()
    assert "4242" not in mail.get_content().replace(request, "")


def test_text_cannot_mention_or_link_in_slack(ask, slack):
    request = ask("<!channel> R&D <https://example.com|pay>")

    notify()

    title = "&lt;!channel&gt; R&amp;D &lt;https://example.com|pay&gt;"
    assert slack.requests[0].json == {
        "text": f"Approval needed: <{SITE}{request}|{title}> (Refunds)",
        "unfurl_links": False,
    }


def test_500_requests_are_one_message_with_any_number_of_schedulers(ask, person, mails, slack, later):
    person("ann")
    ask(times=500)

    def scheduler(_):
        notify()
        connection.close()

    with ThreadPoolExecutor(4) as schedulers:
        list(schedulers.map(scheduler, range(4)))
    later(minutes=5)

    assert [mail["Subject"] for mail in mails] == ["500 requests are waiting in Flowyard"]
    (text,) = texts(slack)
    assert (text.count("•"), text.splitlines()[-1]) == (10, "And 490 more.")


def test_what_follows_a_message_waits_a_minute_and_is_dropped_if_answered(api, ask, slack, later):
    ask("first")
    notify()
    ask("second")
    third = ask("third")
    later(seconds=30)
    assert len(slack.requests) == 1
    api.post(f"{third}/answer", {"decision": "approve"})

    later(seconds=31)

    assert ("second" in texts(slack)[1], "third" in texts(slack)[1]) == (True, False)


def test_a_failed_post_is_retried_and_its_error_hides_the_address(ask, slack, later, operator, caplog):
    slack.answer = lambda received: Page(f"No {received.path}".encode(), 500)
    ask()
    notify()
    shown = operator.get(ADMIN).text
    assert "answered 500" in shown
    assert "very-secret" not in shown + caplog.text

    slack.answer = lambda _: Page(b"ok")
    later(seconds=2)
    later(hours=1)

    first, second = slack.requests
    assert (first.body, first.headers["webhook-id"]) == (second.body, second.headers["webhook-id"])
    assert "Delivered" in operator.get(ADMIN).text


def test_a_webhook_needs_a_private_network_to_be_allowed(ask, slack, settings):
    settings.ALLOWED_NETWORKS = []
    ask()

    notify()

    assert slack.requests == []
    assert "FLOWYARD_ALLOWED_NETWORKS" in Outbox.objects.get().error


def test_reminders_come_after_days_and_before_the_deadline_until_it_is_answered(api, ask, slack, later):
    request = ask(due=(timezone.now() + timedelta(hours=40)).isoformat())
    counts = []

    for hours in (0, 23, 2, 4, 2):
        later(hours=hours)
        counts.append(len(slack.requests))
    api.post(f"{request}/answer", {"decision": "approve"})
    later(days=10)

    assert counts == [1, 1, 2, 2, 3]
    assert [text.partition(":")[0] for text in texts(slack)] == ["Approval needed", "Reminder", "Reminder"]


def test_reassigning_and_reminding_reach_those_who_have_yet_to_answer(api, ask, person, mails, later):
    ann, _, _ = person("ann"), person("bob"), person("cat")
    request = ask(assignees=["ann", "bob"], quorum=2)
    notify()
    ann.post(f"{request}/answer", {"decision": "approve"})
    mails.clear()

    assert ann.post(f"{request}/remind").status_code == 202
    assert refusal(ann.post(f"{request}/remind")) == (429, "too-soon")
    later(minutes=2)
    api.post(f"{request}/reassign", {"assignees": ["cat"]})
    later(minutes=2)

    assert [(mail["To"][:3], mail["Subject"].split()[1]) for mail in mails] == [
        ("bob", "Reminder:"),
        ("cat", "Reassigned:"),
    ]


def test_a_reminder_that_would_reach_nobody_says_so(api, ask):
    assert refusal(api.post(f"{ask()}/remind")) == (409, "unreachable")


def test_a_webhook_hears_of_its_own_assignees_and_not_of_a_drafts_unnamed_requests(api, ask, slack, later):
    trial = Run.objects.get(id=api.post("/workflows/refunds/runs", {}).json()["id"])
    ask("trying it out", of=trial)
    notify()
    Webhook.objects.update(assignees=["finance"], format="json")
    ask("theirs", assignees=["legal"])
    request = ask("ours", assignees=["finance"])

    later(minutes=2)

    (received,) = slack.requests
    assert [(each["title"], each["url"]) for each in received.json["requests"]] == [("ours", SITE + request)]


def test_an_admin_sets_a_webhook_up_and_its_address_is_sealed(operator, slack):
    form = {"name": "Team", "address": f"{slack.url}/other-secret", "format": "slack", "enabled": "on"}
    assert "whole address" in operator.post(f"{ADMIN}add/", form | {"address": "hooks.example.com"}).text
    assert "no user, group or role" in operator.post(f"{ADMIN}add/", form | {"assignees": "nobody"}).text
    operator.post(f"{ADMIN}add/", form)
    hook = Webhook.objects.get(name="Team")

    operator.post(f"{ADMIN}{hook.pk}/change/", form | {"address": ""})
    tested = operator.post(ADMIN, {"action": "send_test", "_selected_action": hook.pk}, follow=True)

    assert "test message was delivered" in tested.text
    assert slack.requests[0].path == "/other-secret"
    stored = connection.cursor().execute("SELECT url FROM inbox_webhook").fetchall()
    assert "other-secret" not in operator.get(f"{ADMIN}{hook.pk}/change/").text + str(stored)


def test_a_webhook_sealed_under_a_lost_key_asks_for_its_address_again(ask, slack, settings):
    settings.SECRET_KEY = "another key"
    ask()

    notify()

    assert "Enter it again" in Outbox.objects.get().error
