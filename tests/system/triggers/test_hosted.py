"""What a hosted page's own calls give away. The pages themselves are in tests/browser."""

import json
import re
from contextlib import ExitStack
from itertools import count
from uuid import uuid4

import httpx2
import pytest

from tests.support.driving import ok
from tests.support.triggers import example, workflow

_hosts = count(1)
FILE = {"type": "object", "properties": {"scan": {"type": "object", "format": "file"}, "age": {"type": "integer"}}}


class Visitor:
    def __init__(self, client, trigger):
        self.client, self.url, self.thread = client, trigger["address"], str(uuid4())
        self.page = self.load()
        client.headers["X-CSRFToken"] = client.cookies["csrftoken"]

    def load(self):
        return json.loads(re.search(r'<script id="page"[^>]*>(.*?)</script>', self.client.get(self.url).text)[1])

    def send(self, **body):
        self.key = body.setdefault("key", str(uuid4()))
        return self.client.post(f"{self.url}/turns", json=body)

    def say(self, text, **body):
        return [json.loads(line) for line in self.send(thread=self.thread, text=text, **body).text.splitlines()]


@pytest.fixture
def visit():
    with ExitStack() as clients:

        def visit(trigger, address=None):
            headers = {"X-Forwarded-For": address or f"192.0.2.{next(_hosts)}"}
            return Visitor(clients.enter_context(httpx2.Client(trust_env=False, timeout=60, headers=headers)), trigger)

        yield visit


def test_a_visitor_gets_the_reply_alone_and_has_a_memory_of_their_own(rig, visit):
    chat = rig.trigger(example("chat-turn"), type="chat", public=True)
    ada, bob = visit(chat), visit(chat)
    bob.thread = ada.thread

    seen = [ada.say("one"), ada.say("two"), bob.say("three")]

    assert [changes[-1]["reply"] for changes in seen] == [f"**Final** reply to turn {turn}." for turn in (1, 2, 1)]
    assert "Draft" not in json.dumps(seen)
    assert [turn["text"] for turn in ada.load()["turns"]] == ["one", "two"]
    assert bob.client.get(f"{bob.url}/turns/{ada.key}").status_code == 404
    assert bob.client.get(f"{rig.cluster.url}/api/v1/runs/{rig.runs(chat)[0]['id']}").status_code == 401


def test_one_run_holds_a_conversation_and_the_next_begins_when_it_ends(rig, visit):
    chat = rig.trigger(example("long-conversation"), type="chat", public=True)
    ada = visit(chat)

    replies = [ada.say(text)[-1]["reply"] for text in ("one", "bye")]
    rig.ended(rig.runs(chat)[0])
    replies += [ada.say("back")[-1]["reply"], ada.say("back", key=ada.key)[-1]["reply"]]

    assert replies == ["Draft 1 for one", "Draft 2 for bye", "Draft 1 for back", "Draft 1 for back"]
    assert rig.statuses(chat) == ["started", "signalled", "started", "duplicate"]


def test_a_visitor_learns_nothing_of_why_things_fail(rig, visit):
    chat = rig.trigger(example("chat-turn"), type="chat", public=True)
    ada = visit(chat)

    assert ada.say("break")[-1] == {"state": "failed"}
    rig.pause(chat)
    (refusal,) = ada.say("hello")
    assert (refusal["code"], chat["deployment"] in refusal["detail"]) == ("unavailable", False)


def test_a_form_keeps_its_output_to_itself_and_takes_only_the_visitors_own_files(rig, visit):
    form = rig.trigger(workflow(inputSchema=FILE), type="form", public=True)
    ada, bob = visit(form), visit(form)
    scan = ok(ada.client.post(f"{ada.url}/files", files={"file": ("a.txt", b"Ada's own")}))

    assert bob.send(values={"scan": scan}).status_code == 422
    assert bob.send(values={"age": "old"}).json()["detail"] == 'age: "old" is not of type "integer"'
    assert ada.send(values={"scan": scan}).text == '{"state": "done"}\n'
    assert [rig.output(run["id"]) for run in rig.runs(form)] == [{"scan": scan}]


def test_a_page_needs_a_login_unless_it_is_public(rig, http, visit):
    form = rig.trigger(workflow(), type="form", public=True)
    ada = visit(form)
    rig.trigger(form["deployment"], type="form")

    assert http.get(form["address"]).headers["Location"].startswith("/accounts/login/?next=/form/")
    assert ada.send(values={}).status_code == 401


def test_visitors_are_limited_by_address_and_together(rig, visit):
    form = rig.trigger(workflow(inputSchema=FILE), type="form", public=True)
    ada = visit(form, "198.51.100.1")

    # The windows are fixed, so one may end meanwhile.
    assert any(ada.send(values={"age": "x"}).status_code == 429 for _ in range(41))
    assert visit(form).send(values={}).status_code == 200
    rig.trigger(form["deployment"], type="form", public=True, hourlyLimit=1)
    assert any(visit(form).send(values={}).status_code == 429 for _ in range(3))
