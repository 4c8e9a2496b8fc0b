"""A step's next event: run its node, and see to what all nodes share, from writes and routes to retries."""

import logging

from runtime.engine.context import Pause, StepContext
from runtime.engine.state import ROOT, Event
from runtime.engine.writes import IN_DOUBT
from runtime.errors import StepError
from runtime.nodes.base import Finished, Node
from runtime.times import later, parse_duration

logger = logging.getLogger(__name__)

NEVER_RETRIED = frozenset({IN_DOUBT, "declined", "budget", "step-limit"})


def next_in_step(step: StepContext, node: Node) -> Event | None:
    """Raises `Pause` when the node does."""
    record = step.record
    if record.halted:
        return _wind_up(step, node)
    if record.retry_due:
        return step.event("step.resumed", attempt=record.attempt + 1) if step.is_due(record.retry_due) else None
    if record.error:
        return None if record.children else _fail(step, node, StepError(**record.error))
    return _attempt(step, node)


def _attempt(step: StepContext, node: Node) -> Event:
    try:
        return _finish(step, node, _run(step, node))
    except Pause:
        raise
    except StepError as error:
        failure = error
    except Exception as error:
        logger.exception('Node "%s" raised an unexpected error', step.record.node)
        failure = StepError("internal", f"Flowyard could not run this step ({error!r:.200}). Please report this.")
    return step.event("step.stopping", error=failure.as_json()) if step.record.children else _fail(step, node, failure)


def _run(step: StepContext, node: Node) -> Finished:
    record = step.record
    if record.request and record.request.is_open and record.request.asked["kind"] in ("consent", "budget"):
        raise Pause  # Before the node looks its tools up again, which fails while their server is down.
    if step.engine.setup.stand_in and record.parent is None and (finished := step.engine.setup.stand_in(step, node)):
        return finished
    if not node.applies_timeout_itself:
        step.keep_to_timeout()
    if record.call is None and record.request is None:
        step.require(node.input_shape, step.input, "invalid-input", "The input")
    return node.run(step)


def _finish(step: StepContext, node: Node, finished: Finished) -> Event:
    route = finished.route
    event = step.event("step.finished", route=route, output=finished.output)
    if finished.facts:
        event |= finished.facts
    if step.record.parent is not None:
        return event
    optional = node.routes.is_optional(route) and not finished.is_outcome
    if route and not step.program.targets(node, route) and (optional or not step.program.leaves_branch_open(node)):
        raise StepError(route, f'"{node.id}" took the route "{route}", which leads nowhere. Connect that route.')
    if not optional:
        step.require(None if finished.is_error else node.output_schema, finished.output, "invalid-output", "The output")
        if node.write:
            event["writes"] = {key: step.evaluate(value, output=finished.output) for key, value in node.write.items()}
            step.require(step.program.write_schema, event["writes"], "invalid-output", "The write to state")
            for key, value in event["writes"].items():
                step.refuse_conflict(key)
                step.state.store_of(step.scope).require_mergeable(key, step.program.reducers[key], value)
    return event


def _fail(step: StepContext, node: Node, error: StepError) -> Event:
    record = step.record
    may_retry = record.has_input and not record.halted and error.code not in NEVER_RETRIED
    if node.retry and may_retry and record.attempt < node.retry.attempts:
        backoff = parse_duration(node.retry.backoff) * 2 ** (record.attempt - 1)
        return step.event("step.retrying", error=error.as_json(), due=later(step.now, backoff))
    try:
        if finished := node.recover(step, error):
            return _finish(step, node, finished)
    except StepError as second:
        error = second
    handled = {"route": "error"} if step.is_connected("error") else {}
    return step.event("step.failed", error=error.as_json(), **handled)


def _wind_up(step: StepContext, node: Node) -> Event | None:
    """Nothing new starts. A call under way is awaited and recorded, and a write in doubt is still put to a person."""
    record = step.record
    call, request = record.call, record.request
    if record.children or (call and call.status == "sent"):
        return None
    if request and request.is_open and request.asked["kind"] not in (IN_DOUBT, "notice"):
        return step.event("request.closed", opened=request.seq, reason="withdrawn")
    if call and not record.retry_due:
        try:
            return _attempt(step, node)
        except Pause as pause:
            if pause.event and pause.event["type"] in ("request.opened", "request.closed"):
                return pause.event
        # Once the whole run is ending nothing depends on the answer, so the request outlives it.
        if request and request.is_open and not step.state.scopes[ROOT].halt:
            return None
    return step.event("step.cancelled")
