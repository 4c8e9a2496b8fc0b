"""What holds for every workflow, on seeded random ones."""

import json
import random
from collections import Counter

import pytest

from tests.runtime.engine.graphs import generated_workflow
from tests.runtime.engine.living import finish, resumed, started
from tests.support.engine import plan_of

SEEDS = range(100)
MOST_CUTS = 25


def cuts(seed, run):
    """After the signals, and not between two time-outs of one instant, which race just as two answers would."""
    is_timeout = [event.get("reason") == "timeout" for event in run.events]
    places = [at for at in range(4, len(run.events)) if not (is_timeout[at - 1] and is_timeout[at])]
    return random.Random(seed).sample(places, min(MOST_CUTS, len(places)))


def without_calls(document):
    """A call lost in a crash comes back later than it would have, which may rightly reorder parallel branches."""
    text = json.dumps(document).replace('"type": "tool-call"', '"type": "set"')
    return json.loads(text)


def story(run):
    kinds = ("step.started", "step.finished", "step.failed", "step.cancelled", "step.retrying")
    return [
        [event.get(key) for key in ("type", "node", "at", "input", "output", "route", "error")]
        for event in run.events
        if event["type"] in kinds
    ]


@pytest.mark.parametrize("seed", SEEDS)
async def test_any_prefix_of_a_journal_resumes_to_the_same_run(seed):
    plan = plan_of(without_calls(generated_workflow(seed)))
    unbroken = await finish(started(plan))

    for cut in cuts(seed, unbroken):
        again = await finish(resumed(plan, unbroken.events[:cut], through_snapshot=cut % 2))

        assert again.as_json() == unbroken.as_json(), f"cut at {cut}"
        assert story(again) == story(unbroken), f"cut at {cut}"


@pytest.mark.parametrize("seed", SEEDS)
async def test_no_recorded_step_or_started_write_runs_twice(seed):
    plan = plan_of(generated_workflow(seed))
    unbroken = await finish(started(plan))

    for cut in cuts(seed, unbroken):
        prefix = unbroken.events[:cut]
        again = await finish(resumed(plan, prefix, through_snapshot=cut % 2))

        dropped = {event["step"] for event in prefix if event["type"] == "call.dropped"}
        sent = [event for event in prefix if event["type"] == "call.started" and event["effect"] == "write"]
        settled = [event for event in prefix if event["type"] == "call.finished"]
        never_again = {f"run-{event['step']}" for event in sent + settled if event["step"] not in dropped}
        assert not never_again & set(again.world.keys), f"cut at {cut}"
        writes = [key for key, (tool, _) in zip(again.world.keys, again.world.ledger, strict=True) if tool != "t/read"]
        assert len(set(writes)) == len(writes), f"cut at {cut}"
        finishes = Counter(event["step"] for event in again.of_type("step.finished"))
        assert set(finishes.values()) <= {1}, f"cut at {cut}"
        assert again.status != "failed" or again.error != "internal"


@pytest.mark.parametrize("seed", SEEDS)
async def test_a_cancel_at_any_point_starts_nothing_and_ends_the_run(seed):
    plan = plan_of(generated_workflow(seed))
    unbroken = await finish(started(plan))

    for cut in cuts(seed, unbroken):
        again = resumed(plan, unbroken.events[:cut], through_snapshot=False)
        again.cancel()
        await again.drive()

        assert again.status == "cancelled", f"cut at {cut}"
        assert not again.world.ledger
        assert not [event for event in again.events[cut:] if event["type"] == "step.started"]
        assert set(again.kinds) <= {"in-doubt"}


async def test_the_generated_workflows_reach_every_kind_of_event():
    runs = [await finish(started(plan_of(generated_workflow(seed)))) for seed in SEEDS]

    seen = {event["type"] for run in runs for event in run.events}
    assert seen >= {"items.merged", "step.stopping", "step.resumed", "step.cancelled", "signal.consumed"}
    assert Counter(run.status for run in runs)["completed"] > len(SEEDS) / 4
