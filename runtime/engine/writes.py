"""Sending a call that may be a write, and what happens when its result is unknown."""

from collections.abc import Callable
from typing import Literal

from runtime.engine.context import StepContext
from runtime.engine.jobs import Job
from runtime.engine.state import Call
from runtime.errors import StepError
from runtime.language.data import JsonObject
from runtime.times import later

OnUnknown = Literal["ask", "retry", "fail"]
IN_DOUBT = "in-doubt"
UNASKED_RESENDS = 3
"""After this many, even `onUnknown: retry` asks a person, so that a broken server is not called for ever."""


def settle_call(step: StepContext, job: Callable[[], Job], on_unknown: OnUnknown | None) -> JsonObject:
    call = step.record.call
    if call is None:
        step.send(job())
    if call.status != "in-doubt":
        if (request := step.record.request) and request.is_open:
            step.emit("request.closed", opened=request.seq, reason="settled")
        result: JsonObject = step.result()
        return result
    choice = on_unknown or ("retry" if call.effect == "idempotent" else "ask")
    may_resend = step.record.resends < UNASKED_RESENDS and not step.record.halted and step.record.request is None
    if choice == "retry" and may_resend:
        if step.record.resends:
            step.sleep(lambda: later(step.now, step.record.resends))
        step.send(job())
    answer = {"decision": "fail"} if choice == "fail" else step.ask(lambda: _request(step, call, job()))
    assert answer
    if answer["decision"] == "retry":
        step.send(job())
    if answer["decision"] == "done":
        return {"output": answer.get("value"), "outcome": next(iter(job().facts().get("outcomes", ())), None)}
    raise StepError(IN_DOUBT, f"Nobody knows whether the write took effect. {call.error['message']}")


def confirm_request(step: StepContext, job: Callable[[], Job]) -> None:
    """An HTTP request needs no consent, unless the run is one whose writes must be confirmed."""
    if step.has_called or (confirm := step.engine.setup.confirm) is None:
        return
    facts = job().facts()
    if (original := confirm(step, facts | {"effect": job().effect, "arguments": step.input})) is None:
        return
    call = "{method} {url}".format(**facts)
    request = {"kind": "consent", "title": f"Allow {call}?", "tool": call, "arguments": step.input}
    answer = step.ask(lambda: request | {"original": original})
    if answer is None or answer["decision"] != "approve":
        raise StepError("declined", f"A person declined {call}.")


def _request(step: StepContext, call: Call, job: Job) -> JsonObject:
    facts = job.facts()
    tool = facts.get("tool")
    return {
        "kind": IN_DOUBT,
        "title": f"Did {tool or '{method} {url}'.format(**facts)} go through?",
        "details": f"{call.error['message']} The call was sent with the idempotency key {step.idempotency_key}.",
        "tool": tool,
        "arguments": facts["arguments"] if tool else step.input,
        "assignees": facts.get("approvers", []),
    }
