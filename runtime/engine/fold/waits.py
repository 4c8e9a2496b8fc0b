"""Events within a step: its calls, requests to people, timers, signals and conversation."""

from collections import deque

from runtime.engine.conversation import Conversation, add_usage
from runtime.engine.plan import Plan
from runtime.engine.state import Call, Event, Request, RunState, Step, Wait
from runtime.engine.winding import live_and_stalled, stop_listening

LOST = {"code": "crash", "message": "The worker stopped before the result was recorded."}
NOT_RESENT = {"code": "cancelled", "message": "The run stopped before the call could be sent again."}


def run_resumed(plan: Plan, state: RunState, event: Event) -> None:
    """A new owner has none of the calls that were under way: reads go again, and writes are in doubt."""
    for step in state.steps.values():
        if step.call and step.call.status == "sent":
            step.call = (
                None if step.call.effect == "read" else Call(step.call.seq, step.call.effect, "in-doubt", error=LOST)
            )
    state.touch_all()


def run_forked(plan: Plan, state: RunState, event: Event) -> None:
    """What was inherited ends here. Tickets stay behind, and waits and time-outs begin anew."""
    state.tickets.clear()
    for step in live_and_stalled(state):
        step.began = event["at"]
        if step.wait and not step.wait.received:
            stop_listening(state, step)
            step.wait = None
        if step.call is None or step.call.status != "finished":
            step.authorized = step.authorized if step.children else None
            step.call, step.request, step.resends = None, None, 0
    state.touch_all()


def call_started(plan: Plan, state: RunState, event: Event) -> None:
    step = state.steps[event["step"]]
    step.resends += step.call is not None
    step.call = Call(event["seq"], event["effect"])
    step.request = step.wait = None
    if "tool" in event:
        step.authorized = {
            key: event[key] for key in ("tool", "arguments", "effect", "approvers", "outcomes") if key in event
        }
        state.tickets.pop(event.get("ticket", 0), None)


def call_finished(plan: Plan, state: RunState, event: Event) -> None:
    step = state.steps[event["step"]]
    assert step.call
    step.call.status, step.call.result = "finished", event["result"]
    if step.conversation:
        step.conversation.add_reply(event["result"]["message"], event["usage"])
        step.call = None
        _spend(state, step, event)


def _spend(state: RunState, step: Step, event: Event) -> None:
    """What a fork inherited was paid for by its original."""
    for _, meter in () if "inherited" in event else state.meters(state.scopes[step.scope]):
        meter.usage = add_usage(meter.usage, event["usage"])


def call_failed(plan: Plan, state: RunState, event: Event) -> None:
    """However a resend fails, the send before it may still have taken effect."""
    step = state.steps[event["step"]]
    assert step.call
    step.call.status, step.call.error = "in-doubt" if event.get("inDoubt") or step.resends else "failed", event["error"]
    if step.conversation and "usage" in event:
        step.conversation.usage = add_usage(step.conversation.usage, event["usage"])
        _spend(state, step, event)


def call_dropped(plan: Plan, state: RunState, event: Event) -> None:
    step = state.steps[event["step"]]
    assert step.call
    step.call = Call(step.call.seq, step.call.effect, "in-doubt", error=NOT_RESENT) if step.resends else None


def request_opened(plan: Plan, state: RunState, event: Event) -> None:
    step = state.steps[event["step"]]
    step.request = Request(event["seq"], event["request"])
    if "budgetOf" in event["request"] and (meter := state.scopes[event["request"]["budgetOf"]].meter):
        meter.asker = step.id


def request_answered(plan: Plan, state: RunState, event: Event) -> None:
    step = state.steps[event["step"]]
    assert step.request
    step.request.answer = event["answer"]
    _settle_budget(state, step, event["answer"]["decision"])


def request_closed(plan: Plan, state: RunState, event: Event) -> None:
    step = state.steps[event["step"]]
    assert step.request
    step.request.closed = event["reason"]
    _settle_budget(state, step, None)


def _settle_budget(state: RunState, step: Step, decision: str | None) -> None:
    assert step.request
    if "budgetOf" not in step.request.asked:
        return
    meter = state.scopes[step.request.asked["budgetOf"]].meter
    assert meter
    step.request = meter.asker = None
    meter.refused = decision == "decline"
    if decision == "approve":
        meter.granted_at = meter.usage
    state.touch_all()


def timer_set(plan: Plan, state: RunState, event: Event) -> None:
    state.steps[event["step"]].wait = Wait(event["due"])


def signal_awaited(plan: Plan, state: RunState, event: Event) -> None:
    state.steps[event["step"]].wait = Wait(event["due"], event["name"])
    state.listeners.setdefault(event["name"], []).append(event["step"])


def signal_received(plan: Plan, state: RunState, event: Event) -> None:
    state.signals.setdefault(event["name"], deque()).append(event["payload"])
    if event["signalId"] is not None:
        state.signal_ids.add(event["signalId"])
    if listeners := state.listeners.get(event["name"]):
        state.touch(listeners[0])


def signal_consumed(plan: Plan, state: RunState, event: Event) -> None:
    step = state.steps[event["step"]]
    assert step.wait
    stop_listening(state, step)
    step.wait.received = {"payload": state.signals[event["name"]].popleft()}


def conversation_started(plan: Plan, state: RunState, event: Event) -> None:
    state.steps[event["step"]].conversation = Conversation(event["prompt"], event["history"], list(event["messages"]))


def conversation_corrected(plan: Plan, state: RunState, event: Event) -> None:
    """The engine tells the model of a mistake: in one of its calls, or in its reply."""
    conversation = state.steps[event["step"]].conversation
    assert conversation
    if "index" in event:
        conversation.settle(event["index"], {"isError": True, "message": event["message"]})
    else:
        conversation.messages.append({"role": "user", "content": event["message"]})
