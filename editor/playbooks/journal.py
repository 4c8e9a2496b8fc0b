"""Storing a walk as a run. It waits with no owner and no time to wake, so no worker or scheduler ever sees it."""

import time
from functools import partial

from django.db import transaction
from django.utils import timezone

from editor.news import live
from editor.runs.models import Run
from editor.runs.storage.commits import append_events
from editor.runs.storage.reading import last_seq, read_events
from runtime.engine.conversation import no_usage
from runtime.engine.state import ENDINGS, Event
from runtime.language.data import JsonObject
from runtime.playbooks import walking
from runtime.playbooks.walking import Turn
from runtime.times import moment


def summary_after(event: Event) -> JsonObject:
    return {"outcome": event.get("outcome"), "error": event.get("error"), "usage": no_usage()}


def record(run: Run, events: list[Event]) -> None:
    """`run` must be locked."""
    first, at, last = last_seq(run.id.hex) + 1, moment(time.time()), events[-1]
    append_events(run.id.hex, [{"seq": seq, "at": at, **event} for seq, event in enumerate(events, start=first)])
    if last["type"] in ENDINGS:
        run.status, run.ended_at = last["type"].removeprefix("run."), timezone.now()
        run.outcome, run.output, run.summary = last.get("outcome"), last.get("output"), summary_after(last)
        run.save(update_fields=["status", "ended_at", "outcome", "output", "summary"])
    transaction.on_commit(partial(live.publish, live.RESTING_RUNS, {"type": "run.resting", "run": run.id.hex}))


def latest_turn(run: Run) -> Turn:
    number = walking.turn_at(last_seq(run.id.hex))
    return Turn(number, _event(run, walking.first_seq(number))["node"])


def closing_of(run: Run, turn: int) -> Event:
    return _event(run, walking.first_seq(turn + 1) - 1)


def _event(run: Run, seq: int) -> Event:
    return read_events(run.id.hex, seq - 1, 1)[0]


def cancel(run: Run) -> None:
    """`run` must be locked, and not have ended."""
    record(run, walking.cancel(latest_turn(run)))
