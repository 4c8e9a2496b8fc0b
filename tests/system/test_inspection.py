"""Finding runs and looking back into them, on a real server in each mode."""

import random

import pytest

from runtime.building import Flow, expr, template
from tests.support.driving import flow_with_tools, ok
from tests.support.model_server import ModelServer, call

NOTES = {"properties": {"notes": {"default": [], "reducer": "append"}, "total": {"reducer": "add"}}}


@pytest.fixture(scope="module")
def model():
    replies = []
    with ModelServer(lambda _: replies.pop(0)) as server:
        server.replies = replies
        yield server


@pytest.fixture(scope="module")
def environment(model):
    return {"OPENAI_BASE_URL": model.url}


def look(server, run, part, **query):
    return ok(server.api.get(f"/runs/{run['id']}/{part}", params=query))


def seqs(events, kind, node=None):
    return [event["seq"] for event in events if event["type"] == kind and node in (None, event["node"])]


def test_runs_are_found_by_input_output_error_and_outcome_but_never_by_context(server):
    flow = flow_with_tools(outcomes=["sent"]).add("z", "end", input=template("Parcel for {{ input.name }}"))
    name = server.deploy(flow)
    done = server.start(name, {"name": "Zo\N{LATIN SMALL LETTER E WITH DIAERESIS}"}, context={"key": "sesame"})
    failed = server.start(name, {"order": 1042, "note": "a\0b"})
    fork = ok(server.api.post(f"/runs/{failed['id']}/fork?wait=30"))

    def found(**wanted):
        return [run["id"] for run in ok(server.api.get("/runs", params={"deployment": name, **wanted}))["items"]]

    assert found(q="ZOE parcel") == found(outcome="sent") == found(q=done["id"][:13]) == [done["id"]]
    assert found(q="1042") == found(q="expression") == found(status="failed") == [fork["id"], failed["id"]]
    assert found(q="sesame") == found(q="operator") == found(status="queued") == found(status="running") == []
    total = ok(server.api.get(f"/deployments/{name}/dashboard"))["total"]
    assert (total["runs"], total["failed"], total["latency"]["count"]) == (3, 2, 1)


def test_the_state_is_shown_at_any_event_as_the_run_or_an_item_saw_it(server):
    body = Flow().add("note", "set", input=expr("item"), write={"notes": expr("output"), "total": expr("output")})
    flow = flow_with_tools(stateSchema=NOTES).add("first", "set", write={"notes": "start"})
    run = server.start(flow.then("each", "map", items=[3, 4], body=body), context={"key": "sesame"})
    events = server.events(run)
    second_item, second_note = seqs(events, "scope.opened")[1], seqs(events, "step.finished", "note")[1]

    assert look(server, run, "state", at=1) == {"at": 1, "scope": 1, "state": {"notes": []}}
    assert look(server, run, "state", at=second_note)["state"] == {"notes": ["start"]}
    assert look(server, run, "state", at=second_note, scope=second_item)["state"] == {"notes": ["start", 4], "total": 4}
    assert look(server, run, "state")["state"] == {"notes": ["start", 3, 4], "total": 7}
    assert look(server, run, "changes", at=seqs(events, "items.merged")[0])["changes"] == [
        {"key": "notes", "reducer": "append", "before": ["start"], "after": ["start", 3, 4]},
        {"key": "total", "reducer": "add", "before": None, "after": 7},
    ]
    everything = [look(server, run, part, at=event["seq"]) for event in events for part in ("state", "changes")]
    assert "sesame" not in str(everything)
    assert server.api.get(f"/runs/{run['id']}/state", params={"at": 10**20}).json()["code"] == "no-such-event"


def test_scrubbing_a_long_run_in_any_order_gives_the_state_of_that_moment(server):
    body = Flow().add("note", "set", write={"notes": expr("iteration")})
    run = server.start(
        flow_with_tools(stateSchema=NOTES).add("again", "loop", while_=expr("iteration < 1199"), body=body)
    )
    # Two events come before the first pass, and a pass is four, of which the third writes.
    moments = [*random.Random(7).sample(range(1, 4800), 12), 1999, 2000, 2001, 2002, 4000, 4001]

    for at in moments:
        assert look(server, run, "state", at=at)["state"] == {"notes": list(range((at - 1) // 4))}


def test_each_prompt_is_shown_as_the_model_got_it(server, model, ledger):
    model.replies += [call("ledger_write", ledger=str(ledger.path), note="hi"), "not JSON", {"done": True}]
    agent = {"prompt": template("Serve {{ context.user }}."), "input": "Note it.", "replySchema": {"type": "object"}}
    flow = flow_with_tools().add("agent", "agent-request", history=[{"role": "user", "content": "Hello"}], **agent)
    run = server.start(flow, ledger.input)
    calls = [event for event in server.events(run) if event["type"] == "call.started"]

    prompts = [look(server, run, "prompt", at=each["seq"]) for each in calls if each["kind"] == "model"]

    assert len(prompts) == 3
    for shown, sent in zip(prompts, model.requests[-3:], strict=True):
        said = [{"role": "system", "content": shown["system"]}, *shown["messages"]]
        assert [(each["role"], each["content"]) for each in said] == [
            (each["role"], each["content"] or "") for each in sent["messages"]
        ]
        assert shown["tools"] == [tool["function"]["name"] for tool in sent["tools"]]
    refused = server.api.get(f"/runs/{run['id']}/prompt", params={"at": calls[1]["seq"]})
    assert refused.json()["code"] == "not-a-model-call"
