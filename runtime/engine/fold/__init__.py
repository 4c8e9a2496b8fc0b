"""The fold: how each event changes a run's state. It evaluates nothing, reads no clock and calls nobody."""

from collections.abc import Callable, Iterable

from runtime.engine.fold import scopes, steps, waits
from runtime.engine.plan import Plan
from runtime.engine.state import Event, RunState

HANDLERS: dict[str, Callable[[Plan, RunState, Event], None]] = {
    "run.started": scopes.run_started,
    "run.resumed": waits.run_resumed,
    "run.forked": waits.run_forked,
    "run.moved": scopes.run_moved,
    "run.stopping": scopes.run_stopping,
    "scope.opened": scopes.opened,
    "scope.stopping": scopes.stopping,
    "scope.closed": scopes.closed,
    "items.merged": scopes.items_merged,
    "step.started": steps.started,
    "step.finished": steps.finished,
    "step.stopping": steps.stopping,
    "step.retrying": steps.retrying,
    "step.resumed": steps.resumed,
    "step.failed": steps.failed,
    "step.cancelled": steps.cancelled,
    "call.started": waits.call_started,
    "call.finished": waits.call_finished,
    "call.failed": waits.call_failed,
    "call.dropped": waits.call_dropped,
    "request.opened": waits.request_opened,
    "request.answered": waits.request_answered,
    "request.closed": waits.request_closed,
    "timer.set": waits.timer_set,
    "signal.awaited": waits.signal_awaited,
    "signal.received": waits.signal_received,
    "signal.consumed": waits.signal_consumed,
    "conversation.started": waits.conversation_started,
    "conversation.corrected": waits.conversation_corrected,
} | dict.fromkeys(
    ("run.waiting", "run.released", "run.completed", "run.failed", "run.cancelled"),
    lambda plan, state, event: None,
)


def apply(plan: Plan, state: RunState, event: Event) -> None:
    state.seq = event["seq"]
    HANDLERS[event["type"]](plan, state, event)
    if (step := event.get("step")) in state.steps:
        state.touch(step)


def fold(plan: Plan, events: Iterable[Event], state: RunState | None = None) -> RunState:
    state = state or RunState()
    for event in events:
        apply(plan, state, event)
    return state
