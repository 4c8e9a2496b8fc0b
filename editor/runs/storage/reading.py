"""Reading a run's journal."""

from collections.abc import Iterator
from itertools import islice

from editor.db.calls import sql
from editor.runs.models import Blob, Commit
from editor.runs.storage.codec import decode_events, restore_blobs, unpack
from runtime.engine.fold import fold
from runtime.engine.plan import Plan
from runtime.engine.snapshots import load_snapshot
from runtime.engine.state import Event, RunState

_COMMITS_AT_ONCE = 100
_FROM_THE_COMMIT_HOLDING = f"""
    SELECT events FROM runs_commit
    WHERE run_id = %s AND seq >= (SELECT max(seq) FROM runs_commit WHERE run_id = %s AND seq <= %s)
    ORDER BY seq LIMIT {_COMMITS_AT_ONCE}
"""


def read_events(run_id: str, after: int = 0, limit: int | None = None) -> list[Event]:
    events = list(islice(_stored_events(run_id, after), limit))
    restore_blobs(
        events, lambda wanted: Blob.objects.filter(run_id=run_id, sha256__in=wanted).values_list("sha256", "value")
    )
    return events


def _stored_events(run_id: str, after: int) -> Iterator[Event]:
    while True:
        commits = sql(_FROM_THE_COMMIT_HOLDING, run_id, run_id, after + 1).fetchall()
        for (stored,) in commits:
            for event in decode_events(stored):
                if event["seq"] > after:
                    after = event["seq"]
                    yield event
        if len(commits) < _COMMITS_AT_ONCE:
            return


def last_seq(run_id: str) -> int:
    last = Commit.objects.filter(run_id=run_id).order_by("-seq").first()
    return int(decode_events(last.events)[-1]["seq"]) if last else 0


def folded_state(run_id: str, plan: Plan) -> tuple[RunState, int]:
    """The state, and the seq of the snapshot that it was folded from."""
    stored = sql("SELECT state FROM runs_snapshot WHERE run_id = %s", run_id).fetchone()
    state = (stored and load_snapshot(unpack(stored[0]))) or RunState()
    snapshot_seq = state.seq
    return fold(plan, read_events(run_id, after=snapshot_seq), state), snapshot_seq


def as_shown(event: Event) -> Event:
    """A run's `context` is the calling application's business, and is never given back."""
    return {key: value for key, value in event.items() if key != "context"} if event["seq"] == 1 else event
