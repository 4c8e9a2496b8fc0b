"""Winding up what is under way after a failure, a stop or a cancel, and resuming it for a retry."""

from collections.abc import Iterator
from typing import Literal

from runtime.engine.state import Arrival, RunState, Scope, Step
from runtime.language.data import Json


def halt_scope(
    state: RunState, scope: Scope, why: Literal["failed", "stopped", "cancelled"], error: Json = None
) -> None:
    """The first reason stands: failures that follow it are only recorded."""
    if scope.halt:
        return
    scope.halt, scope.error = why, error
    if scope.parent is None:
        state.touch_all()  # Bodies that were already winding up need no longer wait for their requests.
    state.touch(scope.id)
    for step in scope.steps:
        _halt_step(state, state.steps[step])


def halt_children(state: RunState, step: Step) -> None:
    for child in step.children:
        if child in state.scopes:
            halt_scope(state, state.scopes[child], "cancelled")
        else:
            _halt_step(state, state.steps[child])


def _halt_step(state: RunState, step: Step) -> None:
    step.halted = True
    state.touch(step.id)
    halt_children(state, step)


def forget_attempt(state: RunState, step: Step) -> None:
    """Clear what another attempt does afresh. A write that went out, or may have, is never among that."""
    stop_listening(state, step)
    step.wait = step.error = None
    if step.call and (step.call.status == "failed" or step.call.effect == "read"):
        step.call = None


def stop_listening(state: RunState, step: Step) -> None:
    if step.wait and step.wait.signal and step.id in (listeners := state.listeners[step.wait.signal]):
        listeners.remove(step.id)
        if listeners:
            state.touch(listeners[0])


def live_and_stalled(state: RunState) -> Iterator[Step]:
    """Every step that can still move, now or after a retry further out."""
    steps = [*state.steps.values(), *(step for scope in state.scopes.values() for step in scope.stalled_steps)]
    while steps:
        yield (step := steps.pop())
        steps += [*step.stalled_steps, *(each for scope in step.stalled_scopes for each in scope.stalled_steps)]


def resume_step(state: RunState, step: Step, at: str) -> None:
    step.halted, step.retry_due, step.began = False, None, at
    if step.request and step.request.closed:
        step.request = None
    if step.wait and step.wait.signal and not step.wait.received:
        state.listeners[step.wait.signal].append(step.id)
    state.steps[step.id] = step
    state.touch(step.id)
    for call in step.stalled_steps:
        step.children.add(call.id)
        resume_step(state, call, at)
    for scope in step.stalled_scopes:
        step.children.add(scope.id)
        step.results.pop(scope.index, None)
        _resume_scope(state, scope, at)
    step.stalled_steps, step.stalled_scopes = [], []


def _resume_scope(state: RunState, scope: Scope, at: str) -> None:
    scope.halt = scope.error = None
    state.scopes[scope.id] = scope
    state.touch(scope.id)
    for step in scope.stalled_steps:
        if step.has_input:
            scope.steps.add(step.id)
            step.attempt = 1
            resume_step(state, step, at)
        else:
            scope.arrivals.appendleft(Arrival(step.node, step.source, step.past))
    scope.stalled_steps = []
