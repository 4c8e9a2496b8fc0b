import smtplib
from concurrent.futures import ThreadPoolExecutor
from email.message import EmailMessage
from email.utils import make_msgid

import pytest

from tests.support.driving import ok
from tests.support.services import wait_until
from tests.support.triggers import DOMAIN, FLOWYARD, example, workflow

ADA = "ada@example.org"
AWAIT_MAIL = {"id": "reply", "type": "await-signal", "signal": "mail"}
MAY_MAIL = {"tools": [{"tool": "std/send_mail"}]}


def letter(to, text="Hello", sender=ADA, **headers):
    message = EmailMessage()
    for name, value in (
        {"From": sender, "To": to, "Subject": "Hi", "Message-ID": make_msgid(domain="a")} | headers
    ).items():
        message[name] = value
    message.set_content(text)
    return message


def mailing(to, body):
    arguments = {"to": to, "subject": "Question", "body": body}
    return {"id": "send", "type": "tool-call", "input": {"tool": "std/send_mail", "arguments": arguments}}


@pytest.fixture
def send(rig):
    def send(message, **envelope):
        """The reply code to the last command."""
        try:
            with smtplib.SMTP("127.0.0.1", rig.smtp_port, local_hostname="test", timeout=60) as smtp:
                smtp.send_message(message, **envelope)
        except smtplib.SMTPRecipientsRefused as error:
            return next(iter(error.recipients.values()))[0]
        except smtplib.SMTPDataError as error:
            return error.smtp_code
        return 250

    return send


@pytest.fixture
def mailbox(rig):
    def make(document, **settings):
        return rig.trigger(document, **{"type": "mail", "allowedSenders": ["@example.org", FLOWYARD]} | settings)

    return make


def test_a_mail_starts_one_run_however_often_it_comes(rig, send, mailbox):
    trigger = mailbox(workflow(output="[input, context.user]"))
    message = letter(trigger["address"].upper(), "Grüße", sender="Ada <ADA@example.org>")
    message.add_attachment(b"a,b", "text", "csv", filename="list.csv")

    with ThreadPoolExecutor(6) as threads:
        assert set(threads.map(send, [message] * 6)) == {250}

    (run,) = rig.runs(trigger)
    event, user = rig.output(run["id"])
    assert (event["from"], event["fromName"], event["text"], user) == (ADA, "Ada", "Grüße", f"mail:{ADA}")
    assert rig.api.get(f"/files/{event['attachments'][0]['fileId']}").content == b"a,b"


def test_what_is_refused_is_told_to_the_sender_and_starts_nothing(rig, send, mailbox):
    schema = {"properties": {"subject": {"const": "Order"}}}
    trigger = mailbox(workflow(inputSchema=schema))

    assert send(letter(f"nobody@{DOMAIN}")) == send(letter("someone@example.org")) == 550
    assert send(letter(trigger["address"], sender="eve@notexample.org", Subject="Order")) == 550
    assert send(letter(trigger["address"])) == 550
    rig.pause(trigger)
    assert send(later := letter(trigger["address"], Subject="Order")) == 451

    stranger, unfit, paused = (delivery["reason"] for delivery in rig.deliveries(trigger))
    assert ("allowed senders" in stranger, "subject:" in unfit, "paused" in paused) == (True, True, True)
    assert rig.runs(trigger) == []
    rig.pause(trigger, False)
    assert (send(later), len(rig.runs(trigger))) == (250, 1)


def test_mail_to_a_runs_address_signals_it_and_a_mistyped_one_does_not(rig, send, mailbox):
    trigger = mailbox(workflow(AWAIT_MAIL, output="nodes.reply.output.text"), repliesOnly=True)
    run = rig.start(trigger["deployment"], {})
    address = ok(rig.api.get(f"/runs/{run['id']}/mail-address"))["address"]

    assert send(letter(address[:40] + ("a" if address[40] != "a" else "b") + address[41:])) == 550
    assert send(letter(address, sender="eve@example.net")) == 550
    assert send(letter(address, "Yes")) == 250
    assert rig.output(run["id"]) == "Yes"
    assert send(letter(address, "Too late")) == 550


def test_a_thread_is_one_run_until_it_ends_and_then_the_next(rig, send, mailbox):
    trigger = mailbox(example("long-conversation"))
    first = letter(trigger["address"], "One")
    in_thread = {"In-Reply-To": first["Message-ID"]}

    send(first)
    send(letter(trigger["address"], "Not yours", sender="bob@example.org", **in_thread))
    send(letter(trigger["address"], "bye", **in_thread))
    adas, bobs = rig.runs(trigger)
    assert rig.output(adas["id"]) == {"lastReply": "Draft 2 for bye", "messages": 4}

    send(letter(trigger["address"], "Again", **in_thread))
    send(letter(trigger["address"], "And again", **in_thread))
    assert rig.statuses(trigger) == ["started", "started", "signalled", "started", "signalled"]
    assert rig.at_rest(bobs)["status"] == "waiting"


def test_one_workflows_agent_asks_anothers_and_gets_the_answer(rig, mailbox):
    agent = {"id": "think", "type": "agent-request", "input": {"expr": "input.text"}}
    answer = mailing({"expr": "input.replyTo"}, {"expr": "nodes.think.output.reply"})
    expert = mailbox(workflow(agent, answer, permissions=MAY_MAIL))
    ask = mailing(expert["address"], {"expr": "nodes.think.output.reply"})
    asker = mailbox(workflow(agent, ask, AWAIT_MAIL, output="nodes.reply.output.text", permissions=MAY_MAIL))

    run = rig.start(asker["deployment"], {"text": "the price"})

    assert rig.output(run["id"]) == "Draft 1 for Draft 1 for the price"
    assert (rig.statuses(expert), rig.statuses(asker)) == (["started"], ["signalled"])


def test_a_reply_finds_the_run_by_the_message_id_that_it_sent(rig, send, mailbox):
    sink = mailbox(workflow())
    asker = mailbox(workflow(mailing(sink["address"], "Well?"), AWAIT_MAIL, permissions=MAY_MAIL))
    run = rig.start(asker["deployment"], {})
    sent = rig.output(rig.runs(sink)[0]["id"])

    assert send(letter(FLOWYARD, "No thread")) == 550
    assert send(letter(FLOWYARD, "Fine", References=sent["messageId"])) == 250
    assert rig.ended(run)["status"] == "completed"


def test_a_workflow_that_mails_itself_is_stopped_by_the_count_of_hops(rig, send, mailbox):
    flow = workflow(mailing({"expr": "input.to[0]"}, "Again"), permissions=MAY_MAIL)
    trigger = mailbox(flow, maxHops=3)

    send(letter(trigger["address"]))

    wait_until(lambda: "refused" in rig.statuses(trigger), "the loop to be broken")
    assert "looks like a loop" in rig.deliveries(trigger)[-1]["reason"]
    assert len(rig.statuses(trigger)) == 5


def test_bounces_and_automatic_replies_are_taken_and_ignored(rig, send, mailbox):
    trigger = mailbox(workflow())

    assert send(letter(trigger["address"]), from_addr="") == 250
    assert send(letter(trigger["address"], **{"Auto-Submitted": "auto-replied"})) == 250
    assert send(letter(trigger["address"], **{"Auto-Submitted": "auto-generated"})) == 250
    assert rig.statuses(trigger) == ["ignored", "ignored", "started"]


def test_a_gateway_posts_a_raw_message(rig, http, mailbox):
    trigger = mailbox(workflow(output="input.text"))
    raw = letter("list@example.org", "By way of a gateway").as_bytes()

    (first,), (again,) = (
        ok(rig.api.post("/mail", params={"to": trigger["address"]}, content=raw))["deliveries"] for _ in "12"
    )

    assert (rig.output(first["run"]), again["status"], again["run"]) == (
        "By way of a gateway",
        "duplicate",
        first["run"],
    )
    assert rig.api.post("/mail", content=raw).status_code == 404
    assert rig.api.post("/mail", content=b"no mail").status_code == 400
    assert http.post(f"{rig.cluster.url}/api/v1/mail", content=raw).status_code == 401
