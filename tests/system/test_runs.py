"""Runs, the inbox and live events, through the API of a real server in each mode."""

import json
import socket
import threading
from concurrent.futures import ThreadPoolExecutor

import httpx2
import pytest
from aiosmtpd.controller import Controller
from websockets.exceptions import InvalidStatus

from runtime.building import Flow, expr
from tests.support.cluster import PASSWORD
from tests.support.driving import entry, flow_with_tools, ok
from tests.support.model_server import ModelServer, Reply
from tests.support.services import free_port, wait_until

HOLD = threading.Event()


class Mailbox(list):
    async def handle_DATA(self, server, session, envelope):
        self.append(envelope)
        return "250 OK"


@pytest.fixture(scope="module")
def smtp():
    server = Controller(Mailbox(), hostname="127.0.0.1", port=free_port())
    server.start()
    yield server
    server.stop()


@pytest.fixture(scope="module")
def environment(smtp):
    with ModelServer(lambda request: Reply("A streamed reply", hold=HOLD)) as model:
        mail = {"FLOWYARD_SMTP_URL": f"smtp://127.0.0.1:{smtp.port}", "FLOWYARD_MAIL_FROM": "flowyard@example.com"}
        yield {"OPENAI_BASE_URL": model.url, **mail}


def echo(**fields):
    return flow_with_tools(**fields).add("z", "end", input=expr("input"))


def asking(**fields):
    flow = flow_with_tools().add("review", "approval", input={"title": "Go?", "arguments": {"n": 1}}, **fields)
    return flow.then("z", "end", route="approved", input=expr("nodes.review.output")).connect(
        "review", "z", route="declined"
    )


def test_any_json_value_comes_back_identical(server):
    awkward = {
        "z": 2**70,
        "a": [1.0, -0.0, 1e-7],
        "nul": "\x00",
        "emoji": "🙂",
        "blobs": [[["input"], "x"]],
        "big": "é" * 50_000,
    }
    flow = flow_with_tools().add("keep", "set", input=expr("input")).then("ask", "user-input")
    run = server.start(flow.then("z", "end", input=expr("nodes.keep.output")), awkward)

    ok(server.answer(server.requests(run)[0], "submit", value="\x00"))

    assert repr(server.at_rest(run)["output"]) == repr(awkward)
    assert repr(server.events(run)[-1]["output"]) == repr(awkward)


def test_a_run_can_be_started_at_once_and_collected_later(server):
    run = server.start(echo(), "hello", wait=0)

    assert run["status"] == "queued"
    assert server.at_rest(run) | {"endedAt": None} == run | {"status": "completed", "outcome": "ok", "output": "hello"}


def test_waiting_gives_the_same_run_as_asking_afterwards(server):
    run = server.start(echo(), {"n": 1})

    assert run == server.at_rest(run)


def test_bad_input_and_a_forged_user_are_refused_before_a_run_exists(server):
    name = server.deploy(echo(inputSchema={"properties": {"n": {"type": "number"}}}))

    bad_input = server.api.post(f"/deployments/{name}/runs", json={"input": {"n": "1"}})
    forged = server.api.post(f"/deployments/{name}/runs", json={"input": {}, "context": {"user": "admin"}})

    assert (bad_input.status_code, forged.status_code) == (422, 422)
    assert "n: " in bad_input.json()["detail"]
    assert ok(server.api.get("/runs", params={"workflow": name}))["items"] == []


def test_context_reaches_the_workflow_but_is_never_given_back(server):
    flow = flow_with_tools().add("z", "end", input=expr("[context.user, context.secret | length]"))

    run = server.start(flow, context={"secret": "hunter2"})

    assert run["output"] == ["operator", 7]
    assert "hunter2" not in json.dumps([run, server.events(run)])


def test_racing_requests_with_one_idempotency_key_start_one_run(server, ledger):
    name = server.deploy(flow_with_tools().add("w", "tool-call", input=entry("once")))

    def post(key):
        return ok(server.api.post(f"/deployments/{name}/runs?wait=30", json={"input": ledger.input}, headers=key))

    with ThreadPoolExecutor(6) as callers:
        runs = list(callers.map(post, [{"Idempotency-Key": "k"}] * 6))

    assert {(run["id"], run["status"]) for run in runs} == {(runs[0]["id"], "completed")}
    assert post({})["id"] != runs[0]["id"]
    assert ledger.notes == ["once", "once"]


def test_the_first_answer_wins(server):
    run = server.start(asking())
    (request,) = server.requests(run)

    with ThreadPoolExecutor(6) as people:
        answers = list(people.map(lambda number: server.answer(request, "approve", comment=str(number)), range(6)))

    (winner,) = [answer.json() for answer in answers if answer.is_success]
    assert {(answer.status_code, answer.json()["code"]) for answer in answers if answer.is_error} == {
        (409, "already-answered")
    }
    assert server.at_rest(run)["output"]["comment"] == winner["answer"]["comment"]
    assert server.answer({"id": run["id"]}, "approve").status_code == 404


def test_only_entitled_people_answer(server):
    cluster = server.cluster
    run = server.start(asking(assignees=["reviewer", "operator", "onlooker"], excludeInvoker=True))
    (request,) = server.requests(run)
    reviewer = cluster.api("reviewer", "approver")
    agent = {"Authorization": f"Bearer {cluster.cli('token', 'create', 'reviewer', '--agent').stdout.strip()}"}

    refusals = [
        server.answer(request, "approve"),
        server.answer(request, "approve", api=cluster.api("onlooker", "viewer")),
        server.answer(request, "approve", api=cluster.api("bystander", "approver")),
        reviewer.post(f"/inbox/{request['id']}/answer", json={"decision": "approve"}, headers=agent),
        server.answer(request, "submit", api=reviewer),
    ]

    codes = ["invoker-excluded", "forbidden", "not-assigned", "agent-token", "invalid-answer"]
    assert [refusal.json()["code"] for refusal in refusals] == codes
    ok(server.answer(request, "approve", api=reviewer))
    assert server.at_rest(run)["output"]["by"] == "reviewer"


def test_a_quorum_shows_who_has_approved_what(server):
    run = server.start(asking(quorum=2))
    (request,) = server.requests(run)

    first = ok(server.answer(request, "approve", arguments={"n": 2}))
    assert (first["status"], first["approvals"], first["arguments"]) == ("open", ["operator"], {"n": 2})
    ok(server.answer(request, "approve", api=server.cluster.api("reviewer", "approver")))

    assert server.at_rest(run)["output"]["arguments"] == {"n": 2}


def test_a_cancel_withdraws_requests_and_the_status_is_final(server):
    run = server.start(asking())
    (request,) = server.requests(run)

    ok(server.api.post(f"/runs/{run['id']}/cancel"))

    assert server.at_rest(run)["status"] == "cancelled"
    assert server.answer(request, "approve").json()["code"] == "withdrawn"
    assert server.api.post(f"/runs/{run['id']}/cancel").status_code == 409


def test_no_write_starts_after_a_cancel_was_accepted(server, ledger):
    flow = flow_with_tools().add("held", "tool-call", input=entry("held", hold=True))
    run = server.start(flow.then("next", "tool-call", input=entry("next")), ledger.input, wait=0)
    ledger.wait_for("held")

    ok(server.api.post(f"/runs/{run['id']}/cancel"))
    ledger.release()

    assert (server.at_rest(run)["status"], ledger.notes) == ("cancelled", ["held"])
    assert "call.finished" in [event["type"] for event in server.events(run)]


def test_a_tool_denied_while_its_consent_was_open_is_not_called(server, ledger):
    server.configure_ledger("ask")
    run = server.start(flow_with_tools().add("w", "tool-call", input=entry("denied")), ledger.input)
    server.configure_ledger("deny")

    ok(server.answer(server.requests(run)[0], "approve"))

    assert (server.at_rest(run)["status"], ledger.notes) == ("failed", [])
    server.configure_ledger("allow")


def test_a_long_conversation_takes_each_signal_once_and_in_order(server):
    flow = flow_with_tools(stateSchema={"properties": {"said": {"default": [], "reducer": "append"}}})
    body = Flow().add("hear", "set", write={"said": expr("event")})
    flow.add("chat", "on-trigger", signal="say", until=expr("event == 59"), body=body).then(
        "z", "end", input=expr("state.said")
    )
    run = server.start(flow)

    def say(number, name="say"):
        return server.api.post(
            f"/runs/{run['id']}/signals", json={"name": name, "payload": number, "signalId": str(number)}
        )

    assert say(0, "sya").json()["code"] == "invalid-signal"
    for number in [0, *range(60)]:
        ok(say(number))
        if number % 2:
            assert server.at_rest(run)["status"] in ("waiting", "completed")

    assert server.at_rest(run)["output"] == list(range(60))
    assert say(60).status_code == 409


def test_memory_lasts_across_runs_for_each_user(server):
    flow = flow_with_tools(permissions={"tools": [{"tool": "std/memory_append"}, {"tool": "std/memory_get"}]})
    flow.add("add", "tool-call", input={"tool": "std/memory_append", "arguments": {"key": "k", "value": expr("input")}})
    flow.then("get", "tool-call", input={"tool": "std/memory_get", "arguments": {"key": "k"}})
    name = server.deploy(flow.then("z", "end", input=expr("nodes.get.output.value")))

    server.start(name, "a")
    other = ok(server.cluster.api("colleague", "editor").post(f"/deployments/{name}/runs?wait=30", json={"input": "b"}))

    assert (server.start(name, "c")["output"], other["output"]) == (["a", "c"], ["b"])


def test_a_parent_keeps_the_child_that_it_was_published_with(server):
    child = flow_with_tools().add("z", "end", input="first")
    name = server.publish(child)["workflow"]
    parent = server.deploy(
        flow_with_tools().add("sub", "child-workflow", workflow=name).then("z", "end", input=expr("nodes.sub.output"))
    )
    patch = [{"op": "replace", "path": "/nodes/0/input", "value": "second"}]
    ok(server.api.patch(f"/workflows/{name}/draft", json={"revision": 1, "patch": patch}))
    ok(server.api.post(f"/workflows/{name}/versions"))

    assert server.start(parent)["output"] == "first"


def test_pins_apply_to_test_runs_and_never_to_deployments(server):
    flow = flow_with_tools(pins={"a": {"steps": [{"output": "pinned"}]}}).add("a", "set", input="real")
    name = server.deploy(flow.then("z", "end", input=expr("nodes.a.output")))

    assert ok(server.api.post(f"/workflows/{name}/runs?wait=30", json={}))["output"] == "pinned"
    assert server.start(name)["output"] == "real"


def test_an_escalation_leaves_a_notice_and_mails_it(server, smtp):
    server.cluster.cli("user", "create", "duty", "--role", "viewer", "--email", "duty@example.com")
    smtp.handler.clear()

    run = server.start(flow_with_tools().add("tell", "escalation", to=["duty"], input="The queue is stuck"))

    assert (run["status"], [request["kind"] for request in server.requests(run)]) == ("completed", ["notice"])
    (mail,) = wait_until(lambda: smtp.handler, "the mail")
    assert mail.rcpt_tos == ["duty@example.com"]
    assert b"The queue is stuck" in mail.content


def watch(socket, until):
    frames = []
    while not frames or not until(frames[-1]):
        frames.append(json.loads(socket.recv(30)))
    return frames


def events_until(socket, kind):
    frames = watch(socket, lambda frame: frame.get("events", [{}])[-1].get("type") == kind)
    return [event for frame in frames for event in frame.get("events", [])]


def test_a_watcher_that_reconnects_gets_exactly_the_journal_even_in_a_burst(server):
    flow = (
        flow_with_tools()
        .add("ask", "user-input")
        .then("each", "map", items=list(range(400)), body=Flow().add("one", "set"))
    )
    run = server.start(flow)
    with server.socket(f"/ws/runs/{run['id']}") as socket:
        seen = events_until(socket, "run.waiting")

    with server.socket(f"/ws/runs/{run['id']}?after={seen[-1]['seq']}") as socket:
        ok(server.answer(server.requests(run)[0], "submit", value="go"))
        seen += events_until(socket, "run.completed")

    assert seen == server.events(run)


def test_a_models_text_streams_before_its_reply_is_complete(server):
    HOLD.clear()
    run = server.start(flow_with_tools().add("ask", "user-input").then("agent", "agent-request", input="Hi", tools=[]))

    with server.socket(f"/ws/runs/{run['id']}") as socket:
        ok(server.answer(server.requests(run)[0], "submit", value="go"))
        tokens = watch(socket, lambda frame: "tokens" in frame)[-1]["tokens"]
        HOLD.set()

    assert (tokens["node"], tokens["text"]) == ("agent", "A strea")
    assert server.at_rest(run)["usage"]["inputTokens"] == 10


def test_the_inbox_socket_tells_of_new_requests(server):
    with server.socket("/ws/inbox") as socket:
        before = json.loads(socket.recv(30))["open"]
        server.start(asking())

        assert watch(socket, lambda frame: frame["open"] != before)[-1] == {"open": before + 1}


def test_sockets_need_a_token_or_a_session_from_flowyards_own_pages(server):
    url = server.cluster.url
    with httpx2.Client(base_url=url, trust_env=False) as browser:
        form = {"username": "operator", "password": PASSWORD}
        browser.post(
            "/accounts/login/",
            data=form | {"csrfmiddlewaretoken": browser.get("/accounts/login/").cookies["csrftoken"]},
        )
        cookie = f"sessionid={browser.cookies['sessionid']}"

    with server.socket("/ws/inbox", Cookie=cookie, Origin=url) as socket:
        assert "open" in json.loads(socket.recv(30))
    for headers in (
        {"Origin": url},
        {"Authorization": "Bearer wrong"},
        {"Cookie": cookie, "Origin": "https://example.com"},
    ):
        with pytest.raises(InvalidStatus):
            server.socket("/ws/inbox", **headers)


def test_a_huge_body_is_refused_without_being_taken_in(server):
    with socket.create_connection(("127.0.0.1", server.cluster.port)) as stranger:
        stranger.sendall(b"POST /api/v1/files HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9000000000\r\n\r\n")
        assert stranger.recv(12) == b"HTTP/1.1 413"

    for body in (bytes(40 * 2**20), iter([bytes(2**20)] * 40)):
        assert server.api.post("/workflows", content=body).json()["code"] == "too-large"
