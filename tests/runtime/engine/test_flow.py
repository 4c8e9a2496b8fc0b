"""Routes, ends, joins, retries and time-outs."""

import pytest

from runtime.building import Flow, expr
from tests.support.engine import Run, World, played

BUSY = {"error": {"code": "tool", "message": "busy"}}
TOOL = {"permissions": {"tools": [{"tool": "t/x"}]}}


def call(**fields):
    return {"input": {"tool": "t/x"}, **fields}


async def test_a_route_starts_every_node_connected_to_it():
    flow = Flow("f").add("a", "set").then("b", "set").add("c", "set").connect("a", "c")

    run = await played(flow.document)

    assert (run.status, run.outcome, run.output) == ("completed", "ok", None)
    assert [run.visits(node) for node in "abc"] == [1, 1, 1]


async def test_a_workflow_with_outcomes_must_reach_an_end():
    run = await played(Flow("f", outcomes=["done"]).add("a", "set").document)

    assert run.error["code"] == "no-end"


async def test_a_second_end_fails_the_run():
    flow = Flow("f").add("a", "set").then("one", "end").add("two", "end").connect("a", "two")

    assert (await played(flow.document)).error["code"] == "multiple-ends"


async def test_a_stopping_end_withdraws_the_other_branches():
    flow = Flow("f").add("a", "set").then("ask", "user-input").then("late", "end", input="late")
    flow.add("nap", "sleep", duration="1m").connect("a", "nap").then("won", "end", stop=True, input="won")

    run = await Run(flow.document).until_rest()

    assert run.output == "won"
    assert [event["reason"] for event in run.of_type("request.closed")] == ["withdrawn"]


async def test_an_unconnected_optional_route_fails_under_its_own_name():
    run = await played(Flow("f").add("ask", "user-input", timeout="1h").document)

    assert run.error["code"] == "timeout"


async def test_a_condition_must_give_a_boolean():
    run = await played(Flow("f").add("c", "condition", when=expr("1")).document)

    assert run.error["code"] == "expression"


async def test_the_error_route_sees_the_error_and_skips_the_write():
    flow = Flow("f", stateSchema={"properties": {"n": {"default": 0}}}).add(
        "a", "set", input=expr("nope"), write={"n": 1}
    )
    flow.then("z", "end", route="error", input=[expr("nodes.a.error.code"), expr("state.n")])

    assert (await played(flow.document)).output == ["expression", 0]


@pytest.mark.parametrize("where", ["node", "workflow"])
async def test_an_output_must_match_its_schema(where):
    schema = {"outputSchema": {"type": "number"}}
    flow = Flow("f", **schema if where == "workflow" else {}).add(
        "z", "end", input="x", **schema if where == "node" else {}
    )

    assert (await played(flow.document)).error["code"] == "invalid-output"


async def test_two_conditions_that_both_hold_fire_their_join_once():
    flow = Flow("f").add("fork", "set").add("both", "join").then("z", "end", input=expr("nodes.both.output"))
    for name in ("a", "b"):
        flow.add(name, "condition", when=True).connect("fork", name).connect(name, "both", route="true")

    run = await played(flow.document)

    assert (run.output, run.visits("both")) == ({"a": True, "b": True}, 1)


async def test_a_join_in_a_cycle_fires_once_per_pass():
    flow = Flow("f", stateSchema={"properties": {"n": {"default": 0, "reducer": "add"}}})
    flow.add("top", "set", write={"n": 1}).then("slow", "sleep", duration="1h").then("both", "join")
    flow.then("more", "condition", when=expr("state.n < 3")).then("z", "end", route="false")
    flow.add("fast", "set").connect("top", "fast").connect("fast", "both").connect("more", "top", route="true")

    run = await played(flow.document)

    assert run.inputs("both") == [{"fast": None, "slow": None}] * 3


async def test_a_join_waits_for_a_cycle_ahead_of_it_and_for_an_arrival_held_at_another_join():
    flow = Flow("f", stateSchema={"properties": {"n": {"default": 0, "reducer": "add"}}}).add("fork", "set")
    flow.then("nap", "sleep", duration="1h", write={"n": 1}).then("more", "condition", when=expr("state.n < 2"))
    flow.then("inner", "join", route="false").then("outer", "join").then("z", "end", input=expr("nodes.outer.output"))
    flow.connect("more", "nap", route="true").connect("fork", "inner").connect("fork", "outer")

    run = await played(flow.document)

    assert run.output == {"fork": None, "inner": {"fork": None, "more": False}}


async def test_backoff_doubles_and_attempts_count_the_first():
    flow = Flow("f", **TOOL).add("a", "tool-call", **call(retry={"attempts": 3, "backoff": "1m"}))

    run = await played(flow.document, mocks={"a": [BUSY, BUSY, BUSY, {"output": "too late"}]})

    assert run.error["message"] == "busy"
    assert [event["at"][11:16] for event in run.events if event["type"] == "call.started"] == [
        "09:00",
        "09:01",
        "09:03",
    ]


async def test_a_failure_withdraws_open_requests_and_starts_nothing_more():
    flow = Flow("f").add("fork", "set").then("ask", "user-input").then("after", "set")
    flow.add("nap", "sleep", duration="1s").connect("fork", "nap").then("boom", "set", input=expr("1 / 0"))

    run = await Run(flow.document).until_rest()

    assert (run.error, run.requests, run.visits("after")) == ("expression", [], 0)


async def test_sleep_until_reads_an_offset():
    flow = Flow("f").add("nap", "sleep", until="2027-02-01T10:00:00+01:00").then("z", "end", input=expr("now()"))

    assert (await played(flow.document)).output.startswith("2027-02-01T09:00:00")


async def test_a_bad_duration_says_how_to_write_one():
    run = await played(Flow("f").add("nap", "sleep", duration="soon").document)

    assert "30s, 5m" in run.error["message"]


async def test_earlier_outputs_and_state_are_the_same_after_a_pause():
    awkward = {"big": 2**70, "zero": "\x00", "order": {"b": 1, "a": 2}, "whole": 1.0}
    flow = Flow("f", stateSchema={"properties": {"kept": {}}}).add(
        "a", "set", input=expr("input"), write={"kept": expr("output")}
    )
    flow.then("ask", "user-input").then("z", "end", input=[expr("nodes.a.output"), expr("state.kept")])
    run = (await Run(flow.document, World(), awkward).until_rest()).after_crash()

    await run.reply("submit", value="go")

    assert repr(run.output) == repr([awkward, awkward])


async def test_signals_are_consumed_once_each_by_parallel_waiters():
    flow = Flow("f").add(
        "each",
        "map",
        items=[0, 1, 2],
        body=Flow().add("hear", "await-signal", signal="go").then("heard", "end", input=expr("nodes.hear.output")),
    )
    flow.then("z", "end", input=expr("nodes.each.output"))
    signals = [{"name": "go", "payload": payload, "signalId": payload} for payload in "aabc"]

    assert (await played(flow.document, signals=signals)).output == ["a", "b", "c"]


async def test_the_step_limit_counts_per_event_in_a_conversation():
    flow = Flow("f", budget={"steps": 3})
    flow.add("chat", "on-trigger", signal="say", until=expr("event == 9"), body=Flow().add("hear", "set"))

    run = await played(flow.document, signals=[{"name": "say", "payload": number} for number in range(10)])

    assert (run.status, run.visits("hear")) == ("completed", 10)


async def test_a_finished_step_leaves_no_timer_behind():
    run = Run(Flow("f").add("a", "set", timeout="30s").then("ask", "user-input").document)

    await run.drive()

    assert (run.status, run.wake_at) == ("waiting", None)
