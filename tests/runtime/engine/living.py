"""Seeing a generated workflow through, with people and tools that always behave alike."""

import json

from runtime.engine.fold import fold
from runtime.engine.snapshots import dump_snapshot, load_snapshot
from runtime.testing.clock import VirtualClock
from tests.support.engine import Run, World

ENDED = ("completed", "failed", "cancelled")


def world():
    return World().tool("t/read", effect="read").tool("t/write").tool("t/risky", policy="ask")


async def finish(run):
    """People and signals depend only on the workflow, so that a resumed run meets the same ones."""
    await run.drive()
    while run.status == "waiting":
        if asked := [each for each in run.requests if not each.node.endswith(("0", "5"))]:
            request = asked[0]
            is_in_doubt = request.asked["kind"] == "in-doubt"
            decision = "done" if is_in_doubt else "decline" if request.node.endswith("3") else "approve"
            run.answer(request, {"decision": decision, "value": "done"}, "someone")
        elif run.wake_at:
            run.clock.move_to(run.wake_at)
        else:
            assert run.requests, "the run waits with nothing to wait for"
            request = run.requests[0]
            run.answer(request, {"decision": "done" if request.asked["kind"] == "in-doubt" else "approve"}, "someone")
        await run.drive()
    assert run.status in ENDED
    return run


def started(plan):
    run = Run(plan, world())
    for number in range(3):
        run.signal("go", number)
    return run


def resumed(plan, prefix, *, through_snapshot):
    prefix = json.loads(json.dumps(prefix))
    state = fold(plan, prefix)
    if through_snapshot:
        state = load_snapshot(dump_snapshot(state))
    return Run(plan, world(), events=prefix, state=state, clock=VirtualClock(prefix[-1]["at"]))
