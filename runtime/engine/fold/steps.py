"""Events that start and end steps, and the arrivals that follow from them."""

from runtime.engine.plan import Plan, Program
from runtime.engine.state import Arrival, Event, Held, RunState, Scope, Step
from runtime.engine.store import merge_pasts
from runtime.engine.winding import forget_attempt, halt_children, halt_scope, resume_step, stop_listening
from runtime.engine.writes import IN_DOUBT
from runtime.language.data import JsonObject
from runtime.nodes.join import Join
from runtime.nodes.map import Map


def conversation_key(node: str) -> str:
    """A branch's past also says which of an agent's visits handed out the call that it serves."""
    return f"@{node}"


def started(plan: Plan, state: RunState, event: Event) -> None:
    scope, node = state.scopes[event["scope"]], event["node"]
    step = Step(event["seq"], scope.id, node, event.get("from"), {}, event["at"], event.get("input"))
    step.timeout, step.error, step.has_input = event.get("timeout"), event.get("error"), "error" not in event
    state.steps[step.id] = step
    for _, meter in state.meters(scope):
        meter.steps += 1
    if "parent" in event:
        _start_agents_call(state.steps[event["parent"]], step, event["index"])
        state.touch(event["parent"])
        return
    step.past = scope.arrivals.popleft().past if scope.arrivals else scope.held.pop(node).past
    scope.steps.add(step.id)
    if scope.arrivals or scope.held:
        state.touch(scope.id)
    if scope.workflow is None:
        step.visit = state.visits.get(node, 0)
        state.visits[node] = step.visit + 1
    if scope.handed_out and step.has_input:
        _continue_conversation(scope, step)
    if type(plan.programs[scope.workflow].nodes[node]) is Map:
        step.base = state.store_of(scope).fork()


def _start_agents_call(agent: Step, step: Step, index: int) -> None:
    assert agent.conversation
    step.parent, step.index = agent.id, index
    agent.children.add(step.id)
    agent.conversation.begun.append(index)


def _continue_conversation(scope: Scope, step: Step) -> None:
    step.conversation = scope.handed_out.pop(step.past.get(conversation_key(step.node), 0), None)
    if step.conversation and step.conversation.handed_out is not None:
        step.conversation.settle(step.conversation.handed_out, step.input)


def finished(plan: Plan, state: RunState, event: Event) -> None:
    step, scope = _leave(state, event)
    output = event["output"]
    if step.parent is not None:
        conversation = state.steps[step.parent].conversation
        assert conversation
        plain_result = event["route"] in ("next", "ok")
        conversation.settle(step.index, output if plain_result else {"outcome": event["route"], "output": output})
        return
    program = plan.programs[scope.workflow]
    if "writes" in event:
        step.past = state.store_of(scope).write(event["writes"], program.reducers, event["seq"], step.past)
    if "ticket" in event:
        state.tickets[step.id] = event["ticket"]
    if "handedOut" in event and step.conversation:
        step.conversation.handed_out = event["handedOut"]
        scope.handed_out[step.id] = step.conversation
        step.past = step.past | {conversation_key(step.node): step.id}
    _take_route(program, scope, step, {"output": output, "route": event["route"], "error": None})
    if "outcome" in event and not scope.halt:
        scope.end = {"node": step.node, "outcome": event["outcome"], "output": output}
        if event["stop"]:
            halt_scope(state, scope, "stopped")


def _take_route(program: Program, scope: Scope, step: Step, result: JsonObject) -> None:
    scope.nodes[step.node] = result
    scope.past = merge_pasts(scope.past, step.past)
    for target in program.targets(program.nodes[step.node], result["route"]):
        if type(program.nodes[target]) is Join:
            held = scope.held.setdefault(target, Held({}, step.past))
            held.outputs[step.node] = result["output"]
            held.past = merge_pasts(held.past, step.past)
        else:
            scope.arrivals.append(Arrival(target, step.node, step.past))


def stopping(plan: Plan, state: RunState, event: Event) -> None:
    _stop(state, state.steps[event["step"]], event["error"])


def _stop(state: RunState, step: Step, error: JsonObject) -> None:
    step.error = step.error or error
    halt_children(state, step)


def retrying(plan: Plan, state: RunState, event: Event) -> None:
    step = state.steps[event["step"]]
    forget_attempt(state, step)
    step.retry_due = event["due"]


def resumed(plan: Plan, state: RunState, event: Event) -> None:
    step = state.steps[event["step"]]
    step.attempt = event["attempt"]
    resume_step(state, step, event["at"])


def failed(plan: Plan, state: RunState, event: Event) -> None:
    step, scope = _leave(state, event)
    error = event["error"]
    if "route" in event:
        for visit in step.past.values() if error["code"] == IN_DOUBT else ():
            if visit in scope.handed_out:
                scope.handed_out[visit].doubt = error
        _take_route(plan.programs[scope.workflow], scope, step, {"output": None, "route": "error", "error": error})
        return
    forget_attempt(state, step)
    _stall(state, step, scope)
    if step.parent is None:
        halt_scope(state, scope, "failed", error)
    else:
        _stop(state, state.steps[step.parent], error)


def cancelled(plan: Plan, state: RunState, event: Event) -> None:
    step, scope = _leave(state, event)
    step.error = None
    _stall(state, step, scope)


def _stall(state: RunState, step: Step, scope: Scope) -> None:
    (scope if step.parent is None else state.steps[step.parent]).stalled_steps.append(step)


def _leave(state: RunState, event: Event) -> tuple[Step, Scope]:
    step = state.steps.pop(event["step"])
    scope = state.scopes[step.scope]
    stop_listening(state, step)
    if step.parent is None:
        scope.steps.remove(step.id)
        state.touch(scope.id)
    else:
        state.steps[step.parent].children.remove(step.id)
        state.touch(step.parent)
    return step, scope
