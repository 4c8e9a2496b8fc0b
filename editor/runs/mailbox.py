"""Posting to a run. The row is the truth, and the nudge only makes it quick."""

import json
import time
from functools import partial

from django.db import transaction
from django.db.models import QuerySet

from editor.celery import nudge
from editor.db.calls import sql
from editor.runs.models import Run
from editor.runs.storage.codec import as_json
from runtime.engine.mail import Mail, stop_mail

LOST_NUDGE_SECONDS = 3
_STANDING = ("workspace_id", "status", "owner", "wake_at", "nudges", "recoveries", "mail", "cancel_requested")
_NOTE_MAIL = "UPDATE runs_run SET mail = %s, cancel_requested = %s, status = %s, wake_at = %s WHERE id = %s"


def locked(runs: QuerySet[Run]) -> Run | None:
    return runs.select_for_update().only(*_STANDING).first()


def post(run: Run, mail: Mail) -> None:
    """`run` must be locked, and not have ended."""
    sql("INSERT INTO runs_mail (run_id, body) VALUES (%s, %s)", run.id.hex, as_json(mail))
    run.mail += 1
    run.cancel_requested |= mail == stop_mail()
    if run.owner is None:
        run.status, run.wake_at = "queued", time.time() + LOST_NUDGE_SECONDS
    sql(_NOTE_MAIL, run.mail, run.cancel_requested, run.status, run.wake_at, run.id.hex)
    transaction.on_commit(partial(nudge, run.id.hex))


def unread(run_id: str) -> dict[int, Mail]:
    return {
        key: json.loads(body)
        for key, body in sql("SELECT id, body FROM runs_mail WHERE run_id = %s", run_id).fetchall()
    }


@transaction.atomic
def post_late(run_id: str, mail: Mail) -> None:
    if (run := locked(Run.objects.filter(id=run_id))) and not run.has_ended:
        post(run, mail)
