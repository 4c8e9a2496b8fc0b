"""The journal of a walk, in the events that a run has. No I/O.

A turn is one visit to a step. Each takes three events: `step.started`, `run.waiting`, and the one that closes it.
So a turn's events are found by its number, however long the walk is.
"""

from dataclasses import dataclass

from runtime.engine.state import JOURNAL_FORMAT, ROOT, Event
from runtime.language.data import Json, JsonObject
from runtime.playbooks.outline import END, links_of, steps_of

MAX_TURNS = 10_000
EVENTS_PER_TURN = 3
STEP_LIMIT = {"code": "step-limit", "message": f"The walk went past {MAX_TURNS:,} steps."}


@dataclass(frozen=True, slots=True)
class Turn:
    number: int
    step: str

    def event(self, kind: str, **facts: Json) -> Event:
        return {"type": kind, "node": self.step, "step": first_seq(self.number), **facts}


def first_seq(turn: int) -> int:
    return EVENTS_PER_TURN * turn - 1


def turn_at(last_seq: int) -> int:
    """The open turn, or once the walk has ended its last."""
    return last_seq // EVENTS_PER_TURN


class Course:
    """A playbook with no errors. Its methods give the events that come next, without `seq` and `at`."""

    def __init__(self, document: JsonObject) -> None:
        self.steps = {step["id"]: step for _, step in steps_of(document)}
        self.targets = {(link.source, link.route): link.target for link in links_of(document)}

    def begin(self, given: Json) -> list[Event]:
        started = _of_run("run.started", format=JOURNAL_FORMAT, input=given, trigger="walk")
        return [started, *_opening(Turn(1, next(iter(self.steps))))]

    def finish(self, turn: Turn, route: str, result: Json) -> list[Event]:
        finished, target = turn.event("step.finished", route=route, output=result), self.targets[turn.step, route]
        if target == END:
            return [finished, _of_run("run.completed", outcome="ok", output=result)]
        if turn.number == MAX_TURNS:
            return [finished, _of_run("run.failed", error=STEP_LIMIT)]
        return [finished, *_opening(Turn(turn.number + 1, target), **{"from": turn.step})]


def fail(turn: Turn, reason: str, result: Json) -> list[Event]:
    error = {"code": "gave-up", "message": reason}
    return [turn.event("step.failed", error=error, output=result), _of_run("run.failed", error=error)]


def cancel(turn: Turn) -> list[Event]:
    return [turn.event("step.cancelled"), _of_run("run.cancelled")]


def _opening(turn: Turn, **facts: Json) -> list[Event]:
    return [turn.event("step.started", scope=ROOT, input=None, turn=turn.number, **facts), _of_run("run.waiting")]


def _of_run(kind: str, **facts: Json) -> Event:
    return {"type": kind, "node": None, **facts}
