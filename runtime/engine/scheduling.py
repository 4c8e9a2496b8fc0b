"""A scope's next event: start a step that has arrived, fire a join, or close."""

from typing import TYPE_CHECKING

from runtime.engine.context import StepContext
from runtime.engine.fold.steps import conversation_key
from runtime.engine.state import Arrival, Event, Scope, Step
from runtime.errors import StepError
from runtime.language.data import JsonObject

if TYPE_CHECKING:
    from runtime.engine.engine import Engine


def next_in_scope(engine: "Engine", scope: Scope) -> Event | None:
    if not scope.halt:
        arrival = scope.arrivals[0] if scope.arrivals else _ready_join(engine, scope)
        if arrival:
            return _past_step_limit(engine, scope) or _start(engine, scope, arrival)
    if scope.steps or scope.parent is None:
        return None
    closing = {"type": "scope.closed", "node": engine.state.steps[scope.parent].node, "step": scope.parent}
    return closing | {"scope": scope.id} | conclusion(engine, scope)


def conclusion(engine: "Engine", scope: Scope) -> JsonObject:
    """How a scope with no live steps ends: with an `outcome`, an `error`, or, if it was cancelled, neither."""
    if scope.halt == "cancelled":
        return {}
    if scope.halt == "failed":
        return {"error": scope.error}
    if scope.end:
        return {"outcome": scope.end["outcome"]}
    workflow = engine.plan.programs[scope.workflow].workflow
    if scope.container is None and workflow.outcomes:
        message = f'"{workflow.name}" declares outcomes, but no end was reached. Lead every branch to an end node.'
        return {"error": {"code": "no-end", "message": message}}
    return {"outcome": "ok"}


def _ready_join(engine: "Engine", scope: Scope) -> Arrival | None:
    if not scope.held:
        return None
    program, steps = engine.plan.programs[scope.workflow], engine.state.steps
    for join, held in scope.held.items():
        feeders = program.feeders(join, scope.container)
        if feeders.isdisjoint(scope.held) and feeders.isdisjoint(steps[step].node for step in scope.steps):
            return Arrival(join, None, held.past)
    if scope.steps:
        return None
    # Only joins that wait for each other are left, in cycles with several ways in. The oldest goes first.
    join, held = next(iter(scope.held.items()))
    return Arrival(join, None, held.past)


def _past_step_limit(engine: "Engine", scope: Scope) -> Event | None:
    for frame, meter in engine.state.meters(scope):
        workflow = engine.plan.programs[frame.workflow].workflow
        if meter.steps >= workflow.budget.steps:
            message = (
                f'"{workflow.name}" reached its limit of {workflow.budget.steps:,} steps. '
                "Look for a cycle that never ends, or raise budget.steps."
            )
            return {"type": "scope.stopping", "scope": frame.id, "error": {"code": "step-limit", "message": message}}
    return None


def _start(engine: "Engine", scope: Scope, arrival: Arrival) -> Event:
    record = Step(engine.state.seq + 1, scope.id, arrival.node, arrival.source, arrival.past, engine.now)
    if scope.handed_out:
        record.conversation = scope.handed_out.get(arrival.past.get(conversation_key(arrival.node), 0))
    step = StepContext(engine, record, scope)
    node = step.program.nodes[arrival.node]
    event = step.event("step.started", scope=scope.id)
    if arrival.source:
        event["from"] = arrival.source
    try:
        if node.timeout is not None:
            event["timeout"] = step.seconds(node.timeout)
        event["input"] = node.compute_input(step)
    except StepError as error:
        event["error"] = error.as_json()
    return event
