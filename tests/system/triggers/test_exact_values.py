"""Any JSON value comes back as it went in, from each place that stores one, on each database."""

import json
from itertools import product
from uuid import uuid4

import pytest

from runtime.language.yaml_text import parse_yaml
from tests.support.driving import ok
from tests.support.triggers import workflow

AWKWARD = {
    "z": "first",
    "10": 1,
    "2": 1.0,
    "": [-0.0, 0, 1e308, 5e-324, 1e22, 0.1 + 0.2, True, None, [], {}],
    "whole": [2**53 + 1, 2**64, -(10**300)],
    "nul\x00": "a\x00b\\u0000",
    "\u00e9": "e\u0301 \u00e9 \U0001f469\u200d\U0001f4bb \u202e \u2028\x85\x7f\r\n \ufeff\uffff\U0010ffff ",
    "e\u0301": ["NaN", "1e3", "null", "no", "2027-01-04", "%s %(a)s"],
    "<<": {"blobs": [[["input"], "x"]]},
}
UNSTORABLE = ["1e999", "NaN", '"\\ud800"', "9" * 400, "[" * 150 + "]" * 150, "[" * 100_000]


@pytest.fixture(params=[AWKWARD, AWKWARD | {"long": ["\x00", -0.0] * 3000}], ids=["inline", "blob"])
def value(request):
    return request.param


def changed(value, **places):
    """By `repr`, for which 1.0 is not 1 and the order of keys counts."""
    return {place: repr(found)[:2000] for place, found in places.items() if repr(found) != repr(value)}


def test_in_drafts_versions_pins_exports_and_test_cases(rig):
    name = f"exact-{uuid4().hex[:8]}"
    path, case = f"/workflows/{name}", {"name": "it", "input": AWKWARD, "expect": {"status": "completed"}}
    ok(
        rig.api.post(
            "/workflows", json={"source": json.dumps(workflow({"id": "a", "type": "set", "input": AWKWARD}, name=name))}
        )
    )
    patch = [{"op": "add", "path": "/pins", "value": {"a": {"steps": [{"output": AWKWARD}]}}}]
    ok(rig.api.patch(f"{path}/draft", json={"revision": 1, "patch": patch}))
    ok(rig.api.post(f"{path}/versions"))
    ok(rig.api.post(f"{path}/tests", json={"source": json.dumps({"cases": [case]})}))

    def read_back(address):
        return parse_yaml(rig.api.get(address).content).data

    draft = ok(rig.api.get(f"{path}/draft"))["document"]
    assert not changed(
        AWKWARD,
        draft=draft["nodes"][0]["input"],
        pin=draft["pins"]["a"]["steps"][0]["output"],
        version=ok(rig.api.get(f"{path}/versions/1"))["document"]["nodes"][0]["input"],
        export=read_back(f"{path}/source")["nodes"][0]["input"],
        case=read_back(f"{path}/tests/source")["cases"][0]["input"],
    )


def test_in_inputs_signals_answers_the_inbox_state_memory_and_outputs(rig, value):
    def memory(node, **arguments):
        call = {"tool": f"std/memory_{node}", "arguments": {"key": "k", **arguments}}
        return {"id": node, "type": "tool-call", "input": call}

    seen = "{'input': input, 'context': context.it, 'state': state.k, 'signal': nodes.wait.output, "
    seen += "'answer': nodes.ask.output, 'memory': nodes.get.output.value, 'code': nodes.code.output}"
    flow = workflow(
        memory("set", value={"expr": "input"}) | {"write": {"k": {"expr": "input"}}},
        {"id": "wait", "type": "await-signal", "signal": "go"},
        {"id": "ask", "type": "user-input", "schema": {}, "input": {"title": "\x00", "details": {"expr": "input"}}},
        memory("get"),
        {"id": "code", "type": "code", "input": {"expr": "input"}, "source": "def main(input):\n  return input"},
        output=seen,
        stateSchema={"properties": {"k": {}}},
        permissions={"tools": [{"tool": "std/memory_set"}, {"tool": "std/memory_get"}]},
    )
    run = rig.start(rig.deployed(flow), value, context={"it": value})
    ok(rig.api.post(f"/runs/{run['id']}/signals", json={"name": "go", "payload": value}))
    (request,) = rig.requests(rig.at_rest(run))
    ok(rig.answer(request, "submit", value=value))

    output, answered = rig.output(run["id"]), ok(rig.api.get(f"/inbox/{request['id']}"))
    with rig.socket(f"/ws/runs/{run['id']}") as watching:
        live = json.loads(watching.recv(30))["events"][0]
    assert not changed(
        value,
        **output,
        journal=rig.events(run)[-1]["output"]["input"],
        socket=live["input"],
        request=answered["details"],
        stored_answer=answered["answer"]["value"],
        history=ok(rig.api.get("/inbox/history", params={"run": run["id"]}))["items"][0]["value"],
        inspected=ok(rig.api.get(f"/runs/{run['id']}/state"))["state"]["k"],
    )


def test_in_an_approvals_arguments_as_proposed_and_as_edited(rig):
    ask = {"id": "ask", "type": "approval", "input": {"title": "Go?", "arguments": {"expr": "input"}}}
    flow = workflow(ask, output="nodes.ask.output.arguments")
    flow["connections"] = [{"from": "ask", "route": route, "to": "done"} for route in ("approved", "declined")]
    run = rig.start(rig.deployed(flow), AWKWARD)
    (request,) = rig.requests(run)

    ok(rig.answer(request, "approve", arguments={"edited": AWKWARD}))

    (entry,) = ok(rig.api.get("/inbox/history", params={"run": run["id"]}))["items"]
    edited = {"edited": entry["arguments"]["edited"], "output": rig.output(run["id"])["edited"]}
    assert not changed(AWKWARD, request=request["arguments"], proposed=entry["proposed"], **edited)


def test_in_a_triggers_settings_its_delivery_and_its_reply(rig, http):
    hook = rig.trigger(workflow(), type="webhook", reply="json", input=[{"expr": "event.body"}, {"literal": AWKWARD}])

    body, setting = ok(http.post(hook["address"], json=AWKWARD))

    stored = ok(rig.api.get(rig.path_of(hook)))["settings"]["input"][1]["literal"]
    preview = json.loads(rig.deliveries(hook)[0]["preview"])
    assert not changed(AWKWARD, body=body, setting=setting, stored=stored, preview=preview)


def test_what_could_not_come_back_is_refused_at_each_way_in(rig):
    name = rig.deployed(
        workflow(
            {"id": "ask", "type": "user-input", "schema": {}}, {"id": "wait", "type": "await-signal", "signal": "go"}
        )
    )
    run = rig.start(name)
    ways = [
        ("POST", f"/deployments/{name}/runs", '{"input": ?}'),
        ("POST", f"/deployments/{name}/runs", '{"context": {"a": ?}}'),
        ("POST", f"/runs/{run['id']}/signals", '{"name": "go", "payload": ?}'),
        ("POST", f"/inbox/{rig.requests(run)[0]['id']}/answer", '{"decision": "submit", "value": ?}'),
        ("PATCH", f"/workflows/{name}/draft", '{"revision": 1, "patch": [{"op": "add", "path": "/a", "value": ?}]}'),
        ("PUT", f"/deployments/{name}/triggers/a", '{"type": "webhook", "input": ?}'),
        ("POST", rig.trigger(name, type="webhook")["address"], "[?]"),
    ]

    for text, (method, path, body) in product(UNSTORABLE, ways):
        reply = rig.api.request(method, path, content=body.replace("?", text))
        assert reply.status_code in (400, 422), (text[:20], body, reply.text[:200])
    ok(rig.api.post(f"/runs/{run['id']}/cancel"))
