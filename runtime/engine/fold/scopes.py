"""Events that open and close scopes: the run itself, bodies and children."""

from runtime.engine.plan import Plan
from runtime.engine.state import JOURNAL_FORMAT, ROOT, Arrival, Event, Meter, RunState, Scope, ScopeResult, Step
from runtime.engine.store import merge_pasts
from runtime.engine.winding import halt_scope
from runtime.errors import NewerJournal
from runtime.language.data import Json
from runtime.language.plain import size_of
from runtime.nodes.on_trigger import OnTrigger


def run_started(plan: Plan, state: RunState, event: Event) -> None:
    if event["format"] > JOURNAL_FORMAT:
        raise NewerJournal(event["format"], JOURNAL_FORMAT)
    state.started_at, state.trigger, state.context = event["at"], event["trigger"], event["context"]
    _begin(plan, state, _workflow_scope(plan, ROOT, None, event["input"]))


def run_moved(plan: Plan, state: RunState, event: Event) -> None:
    """The new version may have defaults for the input that the old one had not."""
    root = state.scopes[ROOT]
    root.input = event.get("input", root.input)


def run_stopping(plan: Plan, state: RunState, event: Event) -> None:
    error = event.get("error")
    state.cancelled |= error is None
    halt_scope(state, state.scopes[ROOT], "failed" if error else "cancelled", error)


def opened(plan: Plan, state: RunState, event: Event) -> None:
    step = state.steps[event["step"]]
    if "workflow" in event:
        scope = _workflow_scope(plan, event["seq"], event["workflow"], event["input"])
        if "tool" in event:
            step.authorized = {"tool": event["tool"], "arguments": event["input"]}
            step.began = event["at"]  # The wait for consent does not count towards its timeout.
            state.tickets.pop(event.get("ticket", 0), None)
    else:
        scope = _body_scope(plan, state, step, event)
    if step.base is None:
        step.results.clear()
    scope.parent, scope.index = step.id, step.opened
    step.opened += 1
    step.wait = None
    step.children.add(scope.id)
    _begin(plan, state, scope)


def _workflow_scope(plan: Plan, seq: int, name: str | None, given: Json) -> Scope:
    store = plan.programs[name].initial_state()
    return Scope(seq, name, None, frame=seq, store_at=seq, input=given, meter=Meter(), store=store)


def _body_scope(plan: Plan, state: RunState, step: Step, event: Event) -> Scope:
    outer = state.scopes[step.scope]
    scope = Scope(event["seq"], outer.workflow, step.node, outer.frame, outer.store_at, past=step.past)
    scope.locals = outer.locals | event["locals"]
    if step.base:
        scope.store, scope.store_at = step.base.fork(), scope.id
    if isinstance(plan.node_of(step, outer), OnTrigger):
        for _, meter in state.meters(outer):
            meter.steps = 0
    return scope


def _begin(plan: Plan, state: RunState, scope: Scope) -> None:
    scope.arrivals.append(Arrival(plan.programs[scope.workflow].graphs[scope.container].start, None, scope.past))
    state.scopes[scope.id] = scope
    state.touch(scope.id)


def stopping(plan: Plan, state: RunState, event: Event) -> None:
    halt_scope(state, state.scopes[event["scope"]], "failed", event["error"])


def closed(plan: Plan, state: RunState, event: Event) -> None:
    scope, step = state.scopes.pop(event["scope"]), state.steps[event["step"]]
    step.children.remove(scope.id)
    if scope.store is None:
        step.past = merge_pasts(step.past, scope.past)
    if "outcome" in event:
        result = ScopeResult(scope.end and scope.end["output"], event["outcome"])
        if scope.store is None:
            result.locals = scope.locals
        else:
            result.writes = scope.store.log or []
        if step.base:
            step.gathered += size_of(result.output) + size_of(result.writes)
        step.results[scope.index] = result
        return
    scope.error = event.get("error")
    step.stalled_scopes.append(scope)
    if scope.error:
        step.results[scope.index] = ScopeResult(error=scope.error)


def items_merged(plan: Plan, state: RunState, event: Event) -> None:
    step = state.steps[event["step"]]
    scope = state.scopes[step.scope]
    store, reducers = state.store_of(scope), plan.programs[scope.workflow].reducers
    for index in sorted(step.results):
        for writes in step.results[index].writes:
            step.past = store.write(writes, reducers, event["seq"], step.past)
    # Skipped items are settled now, so a retry further out must not run them again.
    step.base, step.stalled_scopes, step.error = None, [], event.get("error")
