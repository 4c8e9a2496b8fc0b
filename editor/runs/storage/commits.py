"""Storing one commit: its events, and in the same transaction whatever they change in the run's row and the inbox."""

import time
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from django.db import IntegrityError, connection, transaction

from editor.db.calls import sql
from editor.inbox import rows as inbox_rows
from editor.runs import admission, callbacks
from editor.runs.mailbox import LOST_NUDGE_SECONDS
from editor.runs.models import FINAL_STATUSES, Blob, Mail, Run, Snapshot
from editor.runs.storage.codec import as_json, encode_events, encode_small_events, pack
from editor.runs.storage.leases import NEW_LEASE
from editor.runs.storage.reading import last_seq
from editor.runs.storage.words import words_of
from runtime.engine.journal import Commit, Fenced
from runtime.engine.state import Event
from runtime.language.data import Json, JsonObject
from runtime.times import epoch, moment

EVENTS_PER_ROW = 500
# An answer counts, so that crashes days apart do not add up. The pause before a resend does not.
_PROGRESS = frozenset({"call.finished", "step.finished", "request.answered", "signal.received"})
_NOT_CANCELLED = "(%s OR NOT cancel_requested)"
_APPEND_AS_OWNER = f"""
    INSERT INTO runs_commit (run_id, seq, events)
    SELECT id, %s, %s FROM runs_run WHERE id = %s AND owner = %s AND {_NOT_CANCELLED} ON CONFLICT DO NOTHING
"""
_APPEND = "INSERT INTO runs_commit (run_id, seq, events) VALUES (%s, %s, %s)"
_ADD_WORDS = "UPDATE runs_run SET search_text = search_text || %s WHERE id = %s"
_UPDATE_RUN = f"""
    UPDATE runs_run SET
        status = %s, owner = %s, lease_until = CASE WHEN %s THEN {NEW_LEASE} END, wake_at = %s,
        summary = %s, output = %s, ended_at = %s, recoveries = CASE WHEN %s THEN 0 ELSE recoveries END,
        spent_input = %s, spent_output = %s, spent_usd = %s, mail = mail - %s, nudges = 0, has_journal = true,
        outcome = %s, search_text = search_text || %s
    WHERE id = %s AND version_id = %s AND coalesce(owner, '') = %s AND ended_at IS NULL
        AND {_NOT_CANCELLED} AND (%s OR mail = %s)
"""


@dataclass(slots=True)
class Claim:
    """One worker's hold on one run. It is taken by the first commit, which saves a transaction of its own."""

    run_id: str
    workspace_id: int
    version_id: int
    """A run that has been moved since it was read is not this worker's to claim."""
    owner: str
    is_recovering: bool = False
    limited_by: int | None = None
    """The deployment whose concurrency limit applies."""
    calls_back: bool = False
    is_held: bool = False
    usage: JsonObject | None = None


def summary_of(commit: Commit) -> JsonObject:
    last = commit.events[-1] if commit.status in FINAL_STATUSES else {}
    return {"outcome": last.get("outcome"), "error": last.get("error"), "usage": commit.usage}


class Append(NamedTuple):
    """A commit that changes nothing but the journal."""

    seq: int
    events: bytes
    run_id: str
    owner: str
    knows_of_cancel: bool


def as_append(claim: Claim, commit: Commit) -> Append | None:
    if not claim.is_held or commit.status != "running" or commit.usage != claim.usage or commit.consumed:
        return None
    if _is_progress(claim, commit) or any(map(inbox_rows.changes_inbox, commit.events)):
        return None
    events = encode_small_events(commit.events)
    return (
        Append(commit.events[0]["seq"], events, claim.run_id, claim.owner, commit.knows_of_cancel) if events else None
    )


def store_append(append: Append) -> bool:
    """On SQLite, as `Appender.append`."""
    return bool(sql(_APPEND_AS_OWNER, *append).rowcount)


def _is_progress(claim: Claim, commit: Commit) -> bool:
    return claim.is_recovering and any(event["type"] in _PROGRESS for event in commit.events)


def store_commit(claim: Claim, commit: Commit) -> bool:
    """As `Journal.commit`."""
    events, blobs = encode_events(commit.events)
    inbox_events = list(filter(inbox_rows.changes_inbox, commit.events))
    seq, is_progress = commit.events[0]["seq"], _is_progress(claim, commit)
    try:
        with transaction.atomic():
            if claim.limited_by and not claim.is_held and not admission.has_place(claim.limited_by, claim.run_id):
                raise Fenced
            if not _update_run(claim, commit, is_progress):
                return _refused(claim)
            sql(_APPEND, claim.run_id, seq, events)
            if inbox_events:
                inbox_rows.follow_events(claim.workspace_id, claim.run_id, inbox_events)
            _store_beside(claim.run_id, commit, blobs)
            if claim.calls_back and commit.status in FINAL_STATUSES:
                callbacks.make_due(claim.run_id)
    except IntegrityError as error:
        raise Fenced from error
    claim.is_held, claim.usage = commit.status == "running", commit.usage
    claim.is_recovering &= not is_progress
    return True


def _update_run(claim: Claim, commit: Commit, is_progress: bool) -> bool:
    keeps, has_ended = commit.status == "running", commit.status in FINAL_STATUSES
    wake_at = (
        time.time() + LOST_NUDGE_SECONDS if commit.status == "queued" else commit.wake_at and epoch(commit.wake_at)
    )
    output = as_json(commit.events[-1]["output"]) if commit.status == "completed" else None
    ended_at = (
        connection.ops.adapt_datetimefield_value(datetime.fromisoformat(commit.events[-1]["at"])) if has_ended else None
    )
    changes = (commit.status, claim.owner if keeps else None, keeps, wake_at, as_json(summary_of(commit)), output)
    changes_too = (
        ended_at,
        is_progress,
        *(commit.usage[key] for key in ("inputTokens", "outputTokens", "usd")),
        len(commit.consumed),
        commit.events[-1]["outcome"].replace("\0", "") if commit.status == "completed" else None,
        words_of(commit.events),
    )
    holder = claim.owner if claim.is_held else ""
    conditions = (claim.run_id, claim.version_id, holder, commit.knows_of_cancel, keeps, len(commit.consumed))
    return bool(sql(_UPDATE_RUN, *changes, *changes_too, *conditions).rowcount)


def next_event(run_id: str, kind: str, **facts: Json) -> Event:
    return {"seq": last_seq(run_id) + 1, "at": moment(time.time()), "node": None, "type": kind, **facts}


def append_events(run_id: str, events: list[Event]) -> None:
    """For a run that has no owner, and whose row the caller has locked."""
    for first in range(0, len(events), EVENTS_PER_ROW):
        encoded, blobs = encode_events(events[first : first + EVENTS_PER_ROW])
        sql(_APPEND, run_id, events[first]["seq"], encoded)
        _store_blobs(run_id, blobs)
    sql(_ADD_WORDS, words_of(events), run_id)


def _store_blobs(run_id: str, blobs: dict[str, str]) -> None:
    if blobs:
        stored = set(Blob.objects.filter(run_id=run_id, sha256__in=blobs).values_list("sha256", flat=True))
        Blob.objects.bulk_create(
            Blob(run_id=run_id, sha256=new, value=pack(blobs[new])) for new in blobs.keys() - stored
        )


def _store_beside(run_id: str, commit: Commit, blobs: dict[str, str]) -> None:
    _store_blobs(run_id, blobs)
    if commit.consumed:
        # Another owner may have consumed this mail since it was read, but then the append has collided.
        Mail.objects.filter(id__in=commit.consumed).delete()
    if commit.snapshot:
        Snapshot.objects.update_or_create(run_id=run_id, defaults={"state": pack(commit.snapshot)})


def _refused(claim: Claim) -> bool:
    """Either there is mail to read first, or the run is no longer this worker's."""
    holder = claim.owner if claim.is_held else None
    still_here = Run.objects.filter(id=claim.run_id, version=claim.version_id, owner=holder, ended_at=None)
    if not still_here.filter(mail__gt=0).exists():
        raise Fenced
    return False
