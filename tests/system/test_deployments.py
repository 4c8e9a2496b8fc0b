"""What a deployment promises about its runs, on a real server in each mode."""

import json
from concurrent.futures import ThreadPoolExecutor

import httpx2
import pytest
from standardwebhooks import Webhook, WebhookVerificationError

from runtime.building import Flow, expr
from tests.support.driving import entry, flow_with_tools, ok
from tests.support.model_server import ModelServer
from tests.support.services import wait_until
from tests.support.web_server import Page, WebServer, redirect

SHOP = """
from pydantic import BaseModel
from providers import tool

class Order(BaseModel):
    {field}: str

@tool
def refund(order: Order) -> Order:
    return order

registry = [refund]
"""


@pytest.fixture(scope="module")
def environment():
    return {"FLOWYARD_ALLOWED_NETWORKS": "127.0.0.1/32"}


def configure(server, **sections):
    folder = server.cluster.folder / "more"
    folder.mkdir(exist_ok=True)
    for stale in folder.glob("*.yaml"):
        stale.unlink()
    for section, entries in sections.items():
        (folder / f"{section}.yaml").write_text(json.dumps({"version": 1, section: entries}))
    server.cluster.cli("config", "apply", folder)


def open_shop(server, field, policy="ask"):
    (server.cluster.folder / f"shop_{field}.py").write_text(SHOP.format(field=field))
    provider = {"type": "python", "path": str(server.cluster.folder), "module": f"shop_{field}"}
    configure(server, toolsets={"shop": {"provider": provider, "policies": {"refund": policy}}})


def refunding():
    flow = flow_with_tools(permissions={"tools": [{"tool": "shop/refund"}]})
    flow.add("pay", "tool-call", input={"tool": "shop/refund", "arguments": {"order": "A-1"}})
    return flow.then("z", "end", input=expr("nodes.pay.output"))


def redeploy(server, name, **fields):
    review = ok(server.api.post(f"/deployments/{name}/review", json={"workflow": name, **fields}))
    approved = [grant["grant"] for grant in review["grants"]]
    return ok(server.api.put(f"/deployments/{name}", json={"workflow": name, "approvedGrants": approved, **fields}))


def test_a_run_stays_on_its_version_through_a_new_one_and_the_deployments_deletion(server):
    name = server.deploy(flow_with_tools().add("ask", "user-input").then("z", "end", input="first"))
    run = server.start(name)
    patch = [{"op": "replace", "path": "/nodes/1/input", "value": "second"}]
    ok(server.api.patch(f"/workflows/{name}/draft", json={"revision": 1, "patch": patch}))
    ok(server.api.post(f"/workflows/{name}/versions"))
    redeploy(server, name)
    later = server.start(name)

    assert server.api.delete(f"/deployments/{name}").status_code == 204

    for each in (run, later):
        ok(server.answer(server.requests(each)[0], "submit", value="go"))
    assert [server.ended(each)["output"] for each in (run, later)] == ["first", "second"]


def test_a_policy_can_be_tightened_at_once_but_loosened_only_by_deploying_again(server):
    open_shop(server, "order")
    name = server.deploy(refunding())

    open_shop(server, "order", "allow")
    assert server.start(name)["status"] == "waiting"
    assert server.api.put(f"/deployments/{name}", json={"workflow": name}).json()["grants"] == ["tool:shop/refund"]
    redeploy(server, name)
    assert server.start(name)["status"] == "completed"

    open_shop(server, "order", "deny")
    assert "deny" in server.start(name)["error"]["message"]


def test_drift_blocks_new_runs_and_leaves_a_waiting_runs_request_open(server):
    open_shop(server, "order")
    run = server.start(name := server.deploy(refunding()))
    [request] = server.requests(run)

    open_shop(server, "invoice")

    refusals = [server.answer(request, "approve"), server.api.post(f"/deployments/{name}/runs", json={})]
    assert [(each.status_code, each.json()["code"]) for each in refusals] == [(409, "blocked")] * 2
    assert "arguments.invoice is now required" in refusals[0].json()["detail"]
    assert (server.requests(run), server.at_rest(run)["status"]) == ([request], "waiting")

    open_shop(server, "order")
    ok(server.answer(request, "approve"))
    assert server.ended(run)["output"] == {"order": "A-1"}


def test_a_deployment_maps_a_model_role_and_adds_up_what_its_runs_spend(server):
    with ModelServer(lambda request: request["model"]) as model:
        roles = {
            role: {"provider": "main", "config": {"model": role, "price": {"input": 1000, "output": 2000}}}
            for role in ("general", "cheap")
        }
        configure(server, providers={"main": {"config": {"baseUrl": model.url}}}, models=roles)
        flow = flow_with_tools(permissions={}).add("think", "agent-request", input="Hello")
        name = server.deploy(flow.then("z", "end", input=expr("nodes.think.output.reply")))
        assert server.start(name)["output"] == "general"

        assert redeploy(server, name, models={"general": "cheap"})["approvedGrants"] == ["model:cheap"]

        assert server.start(name)["output"] == "cheap"
    spent = ok(server.api.get(f"/deployments/{name}/usage"))
    assert spent == {"runs": 2, "inputTokens": 20, "outputTokens": 10, "usd": pytest.approx(0.04)}


def test_runs_past_the_concurrency_limit_queue_in_order_and_waiting_ones_take_no_place(server, ledger):
    flow = flow_with_tools().add("work", "tool-call", input=entry(expr("input.n"), hold=True))
    name = server.deploy(flow.then("ask", "user-input"))
    ok(server.api.patch(f"/deployments/{name}", json={"concurrency": 2}))

    runs = [server.start(name, ledger.input | {"n": str(n)}, wait=0) for n in range(6)]

    wait_until(lambda: len(ledger.notes) == 2, "two runs to start")
    ok(server.api.post(f"/runs/{runs[5]['id']}/cancel"))
    assert server.ended(runs[5])["status"] == "cancelled"
    assert sorted(ledger.notes) == ["0", "1"]
    ok(server.api.patch(f"/deployments/{name}", json={"concurrency": 3}))
    ledger.wait_for("2")
    assert len(ledger.notes) == 3
    ledger.release()
    assert [server.at_rest(run)["status"] for run in runs[:5]] == ["waiting"] * 5


def test_racing_runs_never_overlap_under_a_limit_of_one(server, ledger):
    flow = flow_with_tools().add("in", "tool-call", input=entry("in")).then("out", "tool-call", input=entry("out"))
    ok(server.api.patch(f"/deployments/{(name := server.deploy(flow))}", json={"concurrency": 1}))

    with ThreadPoolExecutor(8) as callers:
        runs = list(callers.map(lambda _: server.start(name, ledger.input), range(24)))

    assert ({run["status"] for run in runs}, ledger.notes) == ({"completed"}, ["in", "out"] * 24)


def test_a_callback_is_signed_and_sent_again_until_it_is_taken(server):
    name = server.deploy(flow_with_tools().add("z", "end", input="done ✓"))
    secret = ok(server.api.get(f"/deployments/{name}/callback-secret"))["secret"]
    answers = iter([Page(status=503), Page()])

    with WebServer(lambda _: next(answers)) as caller:
        run = server.start(name, callbackUrl=f"{caller.url}/ended")
        wait_until(lambda: ok(server.api.get(f"/runs/{run['id']}/callback"))["deliveredAt"], "the callback")

    first, second = caller.requests
    told = Webhook(secret).verify(second.body, dict(second.headers))
    assert (told["type"], told["data"]) == ("run.completed", server.at_rest(run))
    assert first.headers["webhook-id"] == second.headers["webhook-id"] == run["id"]
    with pytest.raises(WebhookVerificationError):
        Webhook(ok(server.api.post(f"/deployments/{name}/callback-secret"))["secret"]).verify(
            second.body, dict(second.headers)
        )


def test_a_callback_neither_follows_a_redirect_nor_reaches_a_private_address(server):
    name = server.deploy(flow_with_tools().add("z", "end"))

    def failure_of(url):
        run = server.start(name, callbackUrl=url)
        return wait_until(lambda: ok(server.api.get(f"/runs/{run['id']}/callback"))["error"], "an attempt")

    with (
        WebServer(lambda _: redirect("/elsewhere")) as caller,
        WebServer(lambda _: Page(), host="127.0.0.2") as private,
    ):
        assert "may not redirect" in failure_of(f"{caller.url}/ended")
        assert "FLOWYARD_ALLOWED_NETWORKS" in failure_of(private.url)

    assert ({request.path for request in caller.requests}, private.requests) == ({"/ended"}, [])


def test_events_are_streamed_live_to_the_end_and_can_be_resumed(server):
    run = server.start(flow_with_tools().add("ask", "user-input").then("z", "end"))
    path, streamed = f"/runs/{run['id']}/events", []

    with server.api.stream("GET", path, headers={"Accept": "text/event-stream"}) as response:
        for event in httpx2.EventSource(response):
            streamed.append(event.json())
            assert event.id == str(event.json()["seq"])
            if event.json()["type"] == "run.waiting":
                ok(server.answer(server.requests(run)[0], "submit", value="go"))

    assert streamed == server.events(run)
    for seen, rest in ((len(streamed) - 1, 1), (len(streamed), 0)):
        resumed = server.api.get(path, headers={"Accept": "text/event-stream", "Last-Event-ID": str(seen)})
        assert resumed.text.count("data:") == rest


def test_only_a_run_that_has_ended_can_be_deleted(server):
    run = server.start(Flow("to-delete").add("ask", "user-input"))
    assert server.api.delete(f"/runs/{run['id']}").json()["code"] == "run-not-ended"
    ok(server.api.post(f"/runs/{run['id']}/cancel"))
    server.ended(run)

    assert server.api.delete(f"/runs/{run['id']}").status_code == 204

    assert server.api.get(f"/runs/{run['id']}").status_code == 404
