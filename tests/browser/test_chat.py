"""Talking to a draft."""

import threading

import pytest
from playwright.sync_api import expect

from tests.browser.pages import axe_findings, box, create_workflow, press, request_card
from tests.support.cluster import Cluster
from tests.support.model_server import HttpError, ModelServer, Reply

RICH = """**Bold** <img src=x onerror="throw 1"> ![Chart](http://127.0.0.1:9/chart.png) [Click](javascript:alert(1))

| Day | Free |
|---|---|
| Monday | yes |"""


@pytest.fixture(scope="module")
def model():
    replies = []
    with ModelServer(lambda _: replies.pop(0)) as server:
        server.replies = replies
        yield server


@pytest.fixture(scope="module")
def cluster(model, tmp_path_factory):
    environment = {"OPENAI_API_KEY": "a-key-for-tests", "OPENAI_BASE_URL": model.url}
    with Cluster("embedded", tmp_path_factory.mktemp("chat"), environment) as cluster:
        cluster.api()
        yield cluster


def open_chat(cluster, page, recipe):
    draft = cluster.api().post(f"/recipes/{recipe}/copy").json()
    # Only the role `general` is set up.
    nodes = [{key: value for key, value in node.items() if key != "model"} for node in draft["document"]["nodes"]]
    edit = {"revision": 1, "patch": [{"op": "replace", "path": "/nodes", "value": nodes}]}
    cluster.api().patch(f"/workflows/{draft['name']}/draft", json=edit).raise_for_status()
    page.goto(f"/workflows/{draft['name']}")
    press(page, "Chat")


def say(page, text):
    box(page, "Message").fill(text)
    press(page, "Send")
    expect(page.get_by_role("article", name="You", exact=True).last).to_have_text(text)


def reply(page):
    return page.get_by_role("log").get_by_role("article", name="Reply").last


def last_prompt(model):
    return str(model.requests[-1]["messages"])


def test_each_turn_is_a_run_in_one_thread_and_replies_stream_as_safe_markdown(cluster, page, model):
    go_on = threading.Event()
    model.replies[:] = ["A draft", Reply("Pleased to meet you.", hold=go_on), "Another", RICH, HttpError(400, "No.")]
    open_chat(cluster, page, "chat-turn")
    say(page, "I am Ada")
    expect(reply(page)).to_contain_text("PleasedRewrite in style")
    go_on.set()
    expect(reply(page)).to_have_text("Pleased to meet you.")

    say(page, "When am I free?")
    expect(reply(page).get_by_role("cell", name="Monday")).to_be_visible()
    expect(reply(page).get_by_role("link")).to_have_text(["Image: Chart"])
    expect(reply(page).locator("img")).to_have_count(0)
    assert "I am Ada" in str(model.requests[-2]["messages"])
    assert axe_findings(page) == []

    press(page, "New conversation")
    say(page, "Who am I?")
    expect(page.get_by_role("log").get_by_role("alert")).to_contain_text("No.")
    assert "I am Ada" not in last_prompt(model)


def test_one_run_takes_every_message_also_after_a_reload(cluster, page, model):
    model.replies[:] = ["Hello.", "Goodbye."]
    open_chat(cluster, page, "long-conversation")
    say(page, "Hi")
    expect(reply(page)).to_have_text("Hello.")

    page.reload()
    press(page, "Chat")
    expect(reply(page)).to_have_text("Hello.")
    say(page, "bye")
    expect(page.get_by_role("log")).to_contain_text("Goodbye.The conversation has ended: closed.")
    assert "Hello." in last_prompt(model)
    assert len(cluster.api().get("/runs?workflow=long-conversation").json()["items"]) == 1


def test_a_request_is_answered_in_the_conversation(cluster, page):
    nodes = [
        {"id": "ask", "type": "user-input", "input": {"title": "Which city?"}},
        {"id": "done", "type": "end", "input": {"template": "Sunny in {{ nodes.ask.output }}"}},
    ]
    schema = {"type": "object", "properties": {"message": {"type": "string"}}}
    page.goto(create_workflow(cluster, "weather", nodes, [{"from": "ask", "to": "done"}], inputSchema=schema))
    press(page, "Chat")
    say(page, "How is the weather?")
    question = request_card(page.get_by_role("log"), "Question: Which city?")
    box(question, "Your answer").fill("Oslo")
    press(question, "Send answer")
    expect(reply(page)).to_have_text("Sunny in Oslo")
