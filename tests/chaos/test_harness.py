"""The short form of `make chaos`: every kind of fault at least once, in each mode."""

import pytest

from tests.chaos.faults import WEIGHTS
from tests.chaos.harness import Plan, run

pytestmark = pytest.mark.timeout(600)


@pytest.mark.parametrize(("mode", "runs"), [("embedded", 70), ("distributed", 120)])
async def test_every_guarantee_holds_under_every_fault(mode, runs, tmp_path):
    verdict = await run(Plan(mode, runs, faults=len(WEIGHTS[mode]), lease=2), tmp_path)

    verdict.save(tmp_path / "records.jsonl")
    assert verdict.problems == [], tmp_path
    assert verdict.faults.keys() == WEIGHTS[mode].keys()
    assert all(verdict.tally[figure] for figure in ("runs taken over", "answers accepted", "websocket traces"))


async def test_with_the_fence_broken_the_ledger_shows_a_repeated_write(tmp_path):
    only = {
        "only_fault": "freeze_worker",
        "only_workflow": "chain",
        "parts": ("web", "worker", "worker-2", "scheduler"),
    }

    verdict = await run(Plan("distributed", runs=24, faults=1, lease=2, break_fence=True, **only), tmp_path)

    assert any(problem.startswith("write repeated") for problem in verdict.problems)
