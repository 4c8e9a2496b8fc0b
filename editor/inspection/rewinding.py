"""A run's state just after any of its events, by the engine's own fold."""

import threading
from collections import OrderedDict
from dataclasses import dataclass
from uuid import UUID

from editor.accounts.actors import Actor
from editor.rest.problems import Refusal, not_found
from editor.runs.lookups import visible_runs
from editor.runs.plans import plan_for
from editor.runs.storage.reading import last_seq, read_events
from runtime.engine.fold import fold
from runtime.engine.plan import Plan
from runtime.engine.snapshots import dump_snapshot, load_snapshot
from runtime.engine.state import Event, RunState

EVENTS_PER_STRETCH = 2000
STRETCHES_KEPT_AT_ONCE = 4
MOST_KEPT_CHARACTERS = 32 * 1024 * 1024


class _Checkpoints:
    """Snapshots at the ends of stretches, so that scrubbing does not fold a long run from its start each time.

    A journal only grows, so they never go stale. The least recently used make room.
    """

    def __init__(self) -> None:
        self._kept: OrderedDict[tuple[str, int], str] = OrderedDict()
        self._lock = threading.Lock()

    def nearest(self, journal: str, seq: int) -> RunState:
        with self._lock:
            keys = ((journal, stretch) for stretch in range(seq // EVENTS_PER_STRETCH, 0, -1))
            if (key := next(filter(self._kept.__contains__, keys), None)) is None:
                return RunState()
            self._kept.move_to_end(key)
            snapshot = self._kept[key]
        return load_snapshot(snapshot) or RunState()

    def keep(self, journal: str, state: RunState) -> None:
        snapshot = dump_snapshot(state)
        with self._lock:
            self._kept[journal, state.seq // EVENTS_PER_STRETCH] = snapshot
            while sum(map(len, self._kept.values())) > MOST_KEPT_CHARACTERS:
                self._kept.popitem(last=False)


_checkpoints = _Checkpoints()


@dataclass(frozen=True, slots=True)
class Moment:
    plan: Plan
    state: RunState
    """Just before the event."""
    event: Event


def moment_of(actor: Actor, run_id: UUID, seq: int | None) -> Moment:
    """By default, of the latest event."""
    version = visible_runs(actor).filter(id=run_id).values_list("version_id", "version__hash").first()
    if version is None:
        raise not_found("run", run_id)
    last = last_seq(run_id.hex)
    if not 1 <= (seq := seq or last) <= last:
        raise Refusal(422, "no-such-event", f"This run has {last:,} events so far. Give the seq of one of them.")
    plan = plan_for(*version, {})
    state = _folded(plan, run_id, f"{run_id} on {version[0]}", seq - 1)
    return Moment(plan, state, read_events(run_id.hex, seq - 1, 1)[0])


def _folded(plan: Plan, run_id: UUID, journal: str, seq: int) -> RunState:
    state = _checkpoints.nearest(journal, seq)
    for end in range(state.seq + EVENTS_PER_STRETCH, seq + 1, EVENTS_PER_STRETCH):
        fold(plan, read_events(run_id.hex, state.seq, EVENTS_PER_STRETCH), state)
        if seq - end < STRETCHES_KEPT_AT_ONCE * EVENTS_PER_STRETCH:
            _checkpoints.keep(journal, state)
    return fold(plan, read_events(run_id.hex, state.seq, seq - state.seq), state)
