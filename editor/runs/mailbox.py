"""Posting to a run. The row is the truth, and the nudge only makes it quick."""

import time
from functools import partial

from django.db import transaction
from django.db.models import QuerySet

from editor.celery import nudge
from editor.runs.models import Run
from runtime.engine.mail import Mail, stop_mail

LOST_NUDGE_SECONDS = 3
_STANDING = ("workspace_id", "status", "owner", "wake_at", "nudges", "recoveries", "mail", "cancel_requested")


def locked(runs: QuerySet[Run]) -> Run | None:
    return runs.select_for_update().only(*_STANDING).first()


def post(run: Run, mail: Mail) -> None:
    """`run` must be locked, and not have ended."""
    run.mailbox.create(body=mail)
    run.mail += 1
    run.cancel_requested |= mail == stop_mail()
    if run.owner is None:
        run.status, run.wake_at = "queued", time.time() + LOST_NUDGE_SECONDS
    run.save(update_fields=["mail", "cancel_requested", "status", "wake_at"])
    transaction.on_commit(partial(nudge, run.id.hex))


@transaction.atomic
def post_late(run_id: str, mail: Mail) -> None:
    if (run := locked(Run.objects.filter(id=run_id))) and not run.has_ended:
        post(run, mail)
