from dataclasses import replace

from runtime.engine.engine import RunSetup
from runtime.replay.comparing import Comparison
from runtime.replay.forking import Fork
from runtime.replay.moving import misfit
from runtime.replay.recording import Recording
from runtime.replay.writes import confirming, writes_in
from runtime.times import moment
from tests.support.engine import Run, plan_of


def _arguments(run, source, **setup):
    tools = {name: tool for name, (tool, _) in run.world._tools.items()}
    plan = plan_of(source) if source else run.plan
    return Recording.of(run.plan, run.events), plan, RunSetup(run.engine.setup.run_id, **setup), tools


async def compared(run, source=None):
    return await Comparison(*_arguments(run, source)).divergences()


async def why_not_moved(run, source=None):
    return await misfit(*_arguments(run, source))


def forked(run, world, step=None, edit=None, source=None, **setup):
    recording, plan, *rest = _arguments(run, source, **setup)
    events = Fork(recording, plan, *rest, step).journal(moment(run.clock()), edit)
    fork = Run(plan, world, events=events, clock=run.clock, confirm=confirming(list(writes_in(recording))), **setup)
    fork.engine.setup = replace(fork.engine.setup, run_id=f"fork of {run.engine.setup.run_id}")
    return fork


def step_of(run, node, visit=0):
    return [event["seq"] for event in run.of_type("step.started") if event["node"] == node][visit]
