"""A write is sent once, or a person decides."""

import asyncio

import pytest

from runtime.building import Flow, expr
from runtime.engine.jobs import ToolJob
from runtime.engine.journal import Fenced
from runtime.engine.mail import result_mail
from runtime.errors import CallError
from tests.support.engine import Gate, Run, World


def writing(**fields):
    flow = Flow("f", permissions={"tools": [{"tool": "t/x"}]}).add("w", "tool-call", input={"tool": "t/x"}, **fields)
    return flow.then("z", "end", input=expr("nodes.w.output"))


def raising(error):
    def tool(arguments):
        raise error

    return tool


async def under_way(flow, **info):
    gate = Gate()
    run = Run(flow.document, World().tool("t/x", gate, **info))
    driving = asyncio.create_task(run.drive())
    await gate.reached.wait()
    return run, gate, driving


async def crashed_in_the_call(flow, **info):
    run, gate, driving = await under_way(flow, **info)
    driving.cancel()
    gate.open.set()
    return await run.after_crash().until_rest()


async def test_a_write_is_on_disk_before_it_is_sent():
    run, gate, driving = await under_way(writing())

    assert run.events[-1]["type"] == "call.started"
    gate.open.set()
    await driving


async def test_a_read_is_simply_repeated_after_a_crash():
    run = await crashed_in_the_call(writing(), effect="read")

    assert (run.output, len(run.world.ledger)) == ("through", 2)


@pytest.mark.parametrize(
    ("decision", "sent", "status"), [("retry", 2, "completed"), ("done", 1, "completed"), ("fail", 1, "failed")]
)
async def test_a_person_settles_a_write_in_doubt_and_retry_does_not_apply(decision, sent, status):
    run = await crashed_in_the_call(writing(retry={"attempts": 5}))
    assert (run.kinds, len(run.world.ledger)) == (["in-doubt"], 1)

    await run.reply(decision, value="by hand")

    assert (run.status, len(run.world.ledger), len(set(run.world.keys))) == (status, sent, 1)


@pytest.mark.parametrize(
    ("fields", "effect", "status"),
    [
        ({"onUnknown": "retry"}, "write", "completed"),
        ({}, "idempotent", "completed"),
        ({"onUnknown": "fail"}, "idempotent", "failed"),
    ],
)
async def test_the_choice_can_be_made_in_advance(fields, effect, status):
    assert (await crashed_in_the_call(writing(**fields), effect=effect)).status == status


async def test_resending_in_advance_ends_in_a_question_rather_than_going_on_for_ever():
    world = World().tool("t/x", raising(CallError("tool", "bad gateway", in_doubt=True)))

    run = await Run(writing(onUnknown="retry").document, world).until_rest()

    assert (run.kinds, len(world.ledger)) == (["in-doubt"], 4)


async def test_a_write_that_times_out_is_in_doubt():
    run = await Run(writing(timeout="0.01s", retry={"attempts": 3}).document, World().tool("t/x", Gate())).until_rest()

    assert (run.kinds, len(run.world.ledger)) == (["in-doubt"], 1)


async def test_a_call_with_no_timeout_of_its_own_still_has_a_deadline(monkeypatch):
    monkeypatch.setattr(ToolJob, "default_seconds", 0.01)

    run = await Run(writing().document, World().tool("t/x", Gate())).until_rest()

    assert (run.kinds, len(run.world.ledger)) == (["in-doubt"], 1)


async def test_a_write_that_went_through_is_not_sent_again_for_a_bad_output():
    flow = writing(outputSchema={"type": "number"}, retry={"attempts": 3})

    run = await Run(flow.document, World().tool("t/x")).until_rest()

    assert (run.error, len(run.world.ledger)) == ("invalid-output", 1)


async def test_a_late_result_settles_the_request():
    run = await crashed_in_the_call(writing())
    (started,) = run.of_type("call.started")

    await run.journal.post(
        result_mail(started["step"], started["seq"], {"type": "call.finished", "result": {"output": "late"}})
    )
    await run.drive()

    assert (run.output, run.requests, len(run.world.ledger)) == ("late", [], 1)


async def test_an_owner_that_is_fenced_out_hands_over_its_result():
    run, gate, driving = await under_way(writing())

    async def fenced(commit):
        raise Fenced

    run.journal.commit = fenced
    gate.open.set()

    with pytest.raises(Fenced):
        await driving
    assert [mail["ending"]["result"] for mail in run.journal.mailbox.values()] == [{"output": "through"}]


async def test_a_cancel_awaits_and_records_the_call_under_way():
    run, gate, driving = await under_way(writing())

    run.cancel()
    gate.open.set()
    await driving

    assert (run.status, len(run.of_type("call.finished")), run.visits("z")) == ("cancelled", 1, 0)


async def test_no_write_leaves_after_a_cancel_that_the_driver_has_not_noticed():
    run = Run(writing().document, World().tool("t/x"))
    describe = run.world.describe

    async def cancel_meanwhile(name):
        await run.journal.post({"type": "stop", "error": None})
        return await describe(name)

    run.world.describe = cancel_meanwhile
    await run.drive()

    assert (run.status, run.world.ledger) == ("cancelled", [])


async def test_a_cancelled_run_ends_and_its_write_stays_in_the_inbox():
    run = await crashed_in_the_call(writing())

    run.cancel()
    await run.drive()

    assert (run.status, run.kinds) == ("cancelled", ["in-doubt"])


async def test_ten_writes_take_eleven_commits_and_ten_pure_steps_one(monkeypatch):
    monkeypatch.setattr("runtime.engine.driver.BATCH_SECONDS", 60)
    writes, pure = (
        Flow("f", permissions={"tools": [{"tool": "t/x"}]}).add("start", "set"),
        Flow("f").add("start", "set"),
    )
    for number in range(10):
        writes.then(f"w{number}", "tool-call", input={"tool": "t/x"})
        pure.then(f"s{number}", "set")

    commits = [(await Run(flow.document, World().tool("t/x")).until_rest()).journal.commits for flow in (writes, pure)]

    assert list(map(len, commits)) == [11, 1]


async def test_a_resend_that_is_refused_leaves_the_first_send_in_doubt():
    failures = [CallError("tool", "connection lost", in_doubt=True)]
    world = World().tool(
        "t/x", lambda _: raising(failures.pop() if failures else CallError("tool", "refused"))(_), effect="idempotent"
    )

    run = await Run(writing(retry={"attempts": 9}).document, world).until_rest()

    assert (run.kinds, len(set(world.keys))) == (["in-doubt"], 1)


async def test_a_write_marked_done_takes_the_tools_first_outcome():
    flow = Flow("f", permissions={"tools": [{"tool": "t/x"}]}).add("w", "tool-call", input={"tool": "t/x"})
    flow.then("no", "end", route="refused").add("yes", "end", input="paid").connect("w", "yes", route="paid")
    run = await crashed_in_the_call(flow, outcomes=("paid", "refused"))

    await run.reply("done")

    assert run.output == "paid"


async def test_a_cancel_puts_a_write_to_a_person_rather_than_resending_or_forgetting_it():
    run, _, driving = await under_way(writing(), effect="idempotent")
    driving.cancel()
    run = run.after_crash()

    run.cancel()
    await run.drive()

    assert (run.status, run.kinds, len(run.world.ledger)) == ("cancelled", ["in-doubt"], 1)


async def test_a_cancel_ends_a_run_whose_failed_body_waits_on_a_write_in_doubt():
    body = Flow().add("fork", "set").then("w", "tool-call", input={"tool": "t/lost"})
    body.add("nap", "sleep", duration="1s").connect("fork", "nap").then("boom", "set", input=expr("1 / 0"))
    flow = Flow("f", permissions={"tools": [{"tool": "t/lost"}, {"tool": "t/x"}]}).add("top", "set")
    flow.then("each", "map", items=[1], body=body).add("later", "sleep", duration="1m").connect("top", "later")
    gate = Gate()
    world = World().tool("t/lost", raising(CallError("tool", "lost", in_doubt=True))).tool("t/x", gate)
    run = Run(flow.then("held", "tool-call", input={"tool": "t/x"}).document, world)
    driving = asyncio.create_task(run.until_rest())
    await gate.reached.wait()

    run.cancel()
    gate.open.set()
    await driving

    assert (run.status, run.kinds) == ("cancelled", ["in-doubt"])


async def test_draining_during_a_read_hands_the_run_back():
    run, _, driving = await under_way(writing(), effect="read")

    run._driver.drain()
    await driving

    assert (run.status, run.journal.commits[-1].events[0]["type"]) == ("queued", "run.released")
