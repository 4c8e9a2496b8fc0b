"""Each judgement can fail."""

import asyncio
from dataclasses import replace

import pytest

from tests.chaos.judging import drains_left_no_doubt, judge, stalled_by_kills_alone
from tests.chaos.ledger import Write
from tests.chaos.patience import Patience
from tests.chaos.record import Answer, Record

PAID = Write("t/pay", "run-5", "worker number 1", amount=2)
ARGUMENTS = {"note": "t/pay", "amount": 2}
APPROVAL = Answer(
    {"id": 1, "step": 2, "kind": "approval", "arguments": ARGUMENTS},
    {"decision": "approve", "comment": "yes", "arguments": ARGUMENTS},
    is_accepted=True,
)
RETRY = Answer(APPROVAL.request | {"id": 2, "kind": "in-doubt"}, {"decision": "retry", "comment": "again"}, True)


def answered(comment):
    return {"type": "request.answered", "answer": {"comment": comment}}


def journal(*events):
    return [{"seq": seq, "node": None, **event} for seq, event in enumerate(events, 1)]


COMPLETED = {"type": "run.completed"}
STALLED = {"type": "run.failed", "error": {"code": "stalled"}}
RESUMED = {"type": "run.resumed"}
SOUND = Record("t", "approval", answers=[APPROVAL], status="completed", journal=journal(answered("yes"), COMPLETED))


@pytest.mark.parametrize(
    ("changes", "writes"),
    [
        ({"trace": SOUND.journal}, [PAID]),
        ({"answers": [APPROVAL, RETRY], "journal": journal(answered("yes"), answered("again"), COMPLETED)}, [PAID] * 2),
        ({"status": "failed", "journal": journal(answered("yes"), *[RESUMED] * 4, STALLED)}, []),
    ],
)
def test_what_the_guarantees_allow_passes(changes, writes):
    assert judge(replace(SOUND, **changes), writes) == []


@pytest.mark.parametrize(
    ("problem", "changes", "writes"),
    [
        ("write repeated", {}, [PAID, PAID]),
        ("write repeated", {"answers": [APPROVAL, RETRY]}, [PAID, replace(PAID, key="other")]),
        ("write without approval", {}, [replace(PAID, amount=1)]),
        ("write without approval", {"answers": [replace(APPROVAL, is_accepted=False)]}, [PAID]),
        ("write not called for", {}, [PAID, Write("t/late", "run-9")]),
        ("write not called for", {"workflow": "signals", "signals_after_cancel": [0]}, [Write("t/0", "run-9")]),
        ("write lost", {}, []),
        ("signals out of order", {"workflow": "signals"}, [Write("t/1", "run-9"), Write("t/0", "run-5")]),
        ("signal lost", {"signals": [0]}, [PAID]),
        ("answer lost", {"journal": journal(COMPLETED)}, [PAID]),
        ("refused answer acted on", {"answers": []}, []),
        ("two answers accepted", {"answers": [APPROVAL, APPROVAL]}, [PAID]),
        ("run lost", {"journal": []}, [PAID]),
        ("wrong ending", {"is_cancelled": True}, [PAID]),
        ("wrong ending", {"status": "failed", "journal": journal(answered("yes"), RESUMED, STALLED)}, []),
        ("trace differs", {"trace": SOUND.journal[1:]}, [PAID]),
        ("the journal has a gap", {"journal": SOUND.journal[1:]}, [PAID]),
        ("stuck", {"trouble": "stuck"}, []),
    ],
)
def test_a_breach_is_named(problem, changes, writes):
    assert any(found.startswith(problem) for found in judge(replace(SOUND, **changes), writes))


def test_a_doubt_about_a_drained_workers_write_is_a_breach():
    doubt = {"type": "request.opened", "step": 5, "at": "12:01", "request": {"kind": "in-doubt"}}
    record = replace(SOUND, journal=journal({"type": "call.started", "step": 5}, doubt))

    assert list(drains_left_no_doubt(record, [PAID], {PAID.sender: "12:00"}))
    assert not list(drains_left_no_doubt(record, [PAID], {"another": "12:00"}))


def test_embedded_a_run_may_stall_only_if_the_server_was_killed_that_often():
    record = replace(SOUND, journal=journal(*[RESUMED | {"at": "12:00"}] * 4, STALLED | {"at": "12:09"}))

    assert list(stalled_by_kills_alone(record, ["11:59", "12:01", "12:02", "12:03"]))
    assert not list(stalled_by_kills_alone(record, ["12:01", "12:02", "12:03", "12:04"]))


async def test_a_wait_is_given_up_once_nothing_ends_any_more(monkeypatch):
    monkeypatch.setattr("tests.chaos.patience.STUCK_SECONDS", 0.01)

    with pytest.raises(TimeoutError):
        async with Patience().lasting():
            await asyncio.Event().wait()
