"""Building by prompt, with a scripted model, and finding things to build with."""

import threading

import pytest
from playwright.sync_api import expect

from tests.browser.pages import (
    axe_findings,
    box,
    card,
    choose,
    create_workflow,
    draft_of,
    expect_saved,
    press,
    result,
    start_run,
)
from tests.support.cluster import Cluster
from tests.support.documents import put
from tests.support.model_server import HttpError, ModelServer, Reply, call

NODES = [{"id": "greet", "type": "set", "label": "Greet", "input": "Hello"}, {"id": "done", "type": "end"}]
REVIEW = {"id": "review", "type": "approval", "label": "Review", "input": {"title": "Send it?"}}
WITH_A_MISTAKE = [
    put("/nodes/-", REVIEW),
    put("/connections", [{"from": "greet", "to": "review"}, {"from": "review", "route": "approved", "to": "done"}]),
]
REPAIR = [
    put("/nodes/-", {"id": "dropped", "type": "end", "label": "Dropped"}),
    put("/connections/-", {"from": "review", "route": "declined", "to": "dropped"}),
]


def propose(summary, *patch):
    return call("propose_patch", summary=summary, patch=list(patch))


@pytest.fixture(scope="module")
def model():
    replies = []
    with ModelServer(lambda _: replies.pop(0)) as server:
        server.replies = replies
        yield server


@pytest.fixture(scope="module")
def cluster(model, tmp_path_factory):
    environment = {"OPENAI_API_KEY": "a-key-for-tests", "OPENAI_BASE_URL": model.url}
    with Cluster("embedded", tmp_path_factory.mktemp("assistant"), environment) as cluster:
        cluster.api()
        yield cluster


def open_assistant(cluster, page, name):
    layout = {"greet": [0, 0], "done": [300, 0]}
    page.goto(create_workflow(cluster, name, NODES, [{"from": "greet", "to": "done"}], layout=layout))
    press(page, "Assistant")


def say(page, text):
    box(page, "Message").fill(text)
    press(page, "Send")


def proposal(page):
    return page.get_by_role("region", name="Proposal", exact=True)


def edit_elsewhere(cluster, name, *patch):
    edit = {"revision": draft_of(cluster, name)["revision"], "patch": list(patch)}
    cluster.api().patch(f"/workflows/{name}/draft", json=edit).raise_for_status()


def test_a_proposal_is_rejected_and_another_is_accepted_as_one_step(cluster, page, model):
    open_assistant(cluster, page, "by-prompt")
    original, diff = draft_of(cluster, "by-prompt"), page.get_by_role("region", name="Proposed workflow")

    model.replies[:] = [propose("Says *hi*.", put("/nodes/greet/input", "Hi"))]
    say(page, "Be brief")
    press(proposal(page), "Changed Greet input")
    expect(proposal(page).locator("[data-change=added]")).to_have_text("Hi")
    press(page, "Reject")
    expect(diff).to_be_hidden()

    model.replies[:] = [propose("Adds a review.", *WITH_A_MISTAKE), propose("Adds a review first.", *REPAIR)]
    say(page, "Have a person approve it")
    expect(card(diff, "dropped")).to_be_in_viewport(ratio=0.9)
    expect(proposal(page)).to_contain_text("The checker finds no problems.")
    assert "unconnected-route" in model.requests[-1]["messages"][-1]["content"]
    assert "Rejected" in model.requests[-1]["messages"][2]["content"]
    assert axe_findings(page) == []
    assert draft_of(cluster, "by-prompt") == original

    press(page, "Accept")
    expect(diff).to_be_hidden()
    expect(card(page, "review")).to_be_visible()
    expect_saved(page)
    saved = draft_of(cluster, "by-prompt")
    assert (saved["document"]["nodes"][:3], saved["problems"]) == ([*NODES, REVIEW], [])
    assert saved["document"]["layout"]["done"][0] > 500, "It makes room for the new node."

    press(page, "Undo")
    expect(card(page, "review")).to_be_hidden()
    expect_saved(page)
    assert draft_of(cluster, "by-prompt")["document"] == original["document"]
    assert cluster.api().get("/runs?workflow=by-prompt").json()["items"] == []


def test_a_draft_that_changed_meanwhile_keeps_its_changes(cluster, page, model):
    open_assistant(cluster, page, "meanwhile")
    model.replies[:] = [propose("Says hi.", put("/nodes/greet/input", "Hi"))] * 2
    say(page, "Be brief")
    expect(proposal(page)).to_be_visible()

    edit_elsewhere(cluster, "meanwhile", put("/nodes/0/input", "Good day"))
    expect(proposal(page)).to_contain_text("no longer fits")
    expect(page.get_by_role("button", name="Accept")).to_be_hidden()
    press(page, "Ask again")
    expect(page.get_by_role("button", name="Accept")).to_be_visible()

    edit_elsewhere(cluster, "meanwhile", put("/nodes/1/label", "Theirs"))
    expect(proposal(page)).to_contain_text("Accepting keeps those changes too")
    press(page, "Accept")
    expect(page.get_by_text("Accepted.")).to_be_visible()
    expect_saved(page)
    greet, done = draft_of(cluster, "meanwhile")["document"]["nodes"]
    assert (greet["input"], done["label"]) == ("Hi", "Theirs")


def test_asking_why_a_run_failed_shows_the_model_that_run(cluster, page, model, expected_errors):
    expected_errors.append("424")
    source = "def main(input):\n    return 1 / 0\n"
    page.goto(create_workflow(cluster, "failing", [{"id": "divide", "type": "code", "source": source}]))
    start_run(page)
    hold = threading.Event()
    model.replies[:] = [HttpError(400, "no credit"), call("read_run"), "It divides by **zero**.", Reply("…", hold=hold)]

    press(page, "Ask why")
    expect(page.get_by_role("log").get_by_role("alert")).to_contain_text("no credit")
    press(page, "Try again")

    expect(page.get_by_role("article", name="Reply").get_by_role("strong")).to_have_text("zero")
    report = model.requests[-1]["messages"][-1]["content"]
    assert "ZeroDivisionError" in report
    assert '"context"' not in report

    say(page, "Go on")
    while model.replies:  # Or the request could reach the model late, and take another test's reply.
        page.wait_for_timeout(20)
    press(page, "Stop")
    expect(page.get_by_text("Stopped.")).to_be_visible()
    hold.set()


def test_a_tool_is_found_by_a_search_and_becomes_a_workflow_that_runs(cluster, page):
    page.goto("/")
    page.get_by_role("searchbox").fill("memories")
    press(page, "Make a workflow from std/memory_get")

    start_run(page, {"Key": "colour"})
    expect(result(page)).to_contain_text("ok")

    press(page, "Add node")
    choose(page, "sending mails", "std/send_mail")


def test_the_command_line_searches_too(cluster):
    token = cluster.api().headers["Authorization"].removeprefix("Bearer ")

    found = cluster.cli("search", "memories", "--kind", "tool", "--limit", "2", env={"FLOWYARD_TOKEN": token})

    _heading, first, _second, rest = found.stdout.splitlines()
    assert first.startswith("tool  std/memory_")
    assert rest.startswith("1 more.")
