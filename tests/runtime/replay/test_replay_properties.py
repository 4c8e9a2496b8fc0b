"""What holds for the replay of every workflow, on seeded random ones."""

import random

import pytest

from tests.runtime.engine.graphs import generated_workflow
from tests.runtime.engine.living import finish, resumed, started, world
from tests.runtime.replay.playing import compared, forked, why_not_moved
from tests.support.engine import plan_of

SEEDS = range(60)


@pytest.fixture(params=SEEDS)
async def run(request):
    run = await finish(started(plan_of(generated_workflow(request.param))))
    run.random = random.Random(request.param)
    return run


async def test_a_run_does_not_diverge_on_its_own_version_even_after_a_crash(run):
    crashed = await finish(
        resumed(run.plan, run.events[: run.random.randrange(1, len(run.events))], through_snapshot=False)
    )

    assert await compared(run) == await compared(crashed) == []


async def test_a_run_fits_its_own_version_wherever_it_waits(run):
    waits = run.of_type("run.waiting")
    for wait in run.random.sample(waits, min(3, len(waits))):
        assert await why_not_moved(resumed(run.plan, run.events[: wait["seq"]], through_snapshot=False)) is None


async def test_a_fork_from_any_step_ends_and_sends_no_write_unasked(run):
    steps = [None, *(event["seq"] for event in run.of_type("step.started"))]
    for step in run.random.sample(steps, min(3, len(steps))):
        fork = forked(run, world(), step)
        inherited = len(fork.events)

        await finish(fork)

        own = fork.events[inherited:]
        asked = {event["step"] for event in own if event.get("request", {}).get("kind") == "consent"}
        assert {event["step"] for event in own if event.get("effect") == "write"} <= asked, f"from {step}"
        assert fork.status != "failed" or fork.error != "internal"


async def test_a_fork_of_a_completed_run_with_no_step_chosen_calls_nothing_again(run):
    fork = await finish(forked(run, world()))

    was_whole = run.status == "completed" and not run.of_type("step.cancelled")
    assert not was_whole or (fork.world.ledger, fork.output) == ([], run.output)
