"""Bringing back runs whose timer is due, whose nudge was lost or whose worker died."""

import time
from collections.abc import Callable
from functools import partial

from django.conf import settings
from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from editor.celery import nudge
from editor.inbox import rows as inbox_rows
from editor.inbox.models import Request
from editor.runs import callbacks, mailbox
from editor.runs.models import Run
from editor.runs.storage import leases
from editor.runs.storage.commits import append_events, next_event
from runtime.engine.mail import stop_mail

RUNS_PER_SWEEP = 500
MOST_RECOVERIES = 3
LONGEST_NUDGE_GAP_SECONDS = 60
OUTAGE_SECONDS = max(settings.LEASE_SECONDS / 2, 1)
"""A shorter one leaves every lease with time to be renewed."""
STALLED = {
    "code": "stalled",
    "message": f"The run was recovered {MOST_RECOVERIES} times without finishing a step. See the workers' logs.",
}


def sweep(leases_may_expire: Callable[[], bool] = lambda: True) -> None:
    """Any number of schedulers may do this at once."""
    due = Run.objects.filter(wake_at__lte=time.time())
    # Looking first spares SQLite a write lock when there is nothing to do.
    expired = leases.expired()
    if leases_may_expire() and expired is not None:
        _recover(expired, _release)
    if due.exists():
        _recover(due, _queue)


class Sweeper:
    """An outage that kept this scheduler from the database kept workers from renewing, so they get time to."""

    def __init__(self, clock: Callable[[], float] = time.monotonic) -> None:
        self._clock = clock
        self._swept_at = self._lenient_until = clock()

    def __call__(self) -> None:
        sweep(self._leases_may_expire)
        self._swept_at = self._clock()

    def _leases_may_expire(self) -> bool:
        if (now := self._clock()) - self._swept_at > OUTAGE_SECONDS:
            self._lenient_until = now + OUTAGE_SECONDS
        return now >= self._lenient_until


@transaction.atomic
def _recover(runs: QuerySet[Run], recover: Callable[[Run], None]) -> None:
    for run in _locked(runs)[:RUNS_PER_SWEEP]:
        recover(run)


def _locked(runs: QuerySet[Run]) -> QuerySet[Run]:
    return runs.select_for_update(skip_locked=True).defer("setup", "output")


@transaction.atomic
def recover_at_start() -> None:
    """Embedded, no other process can own a run, and the broker's queue went with the last one."""
    for run in _locked(Run.objects.filter(owner__isnull=False)):
        _release(run)
    Run.objects.filter(status="queued", wake_at__isnull=False).update(wake_at=0, nudges=0)


@transaction.atomic
def give_up(run_id: str, owner: str) -> None:
    """For a worker that cannot go on with a run."""
    for run in _locked(Run.objects.filter(Q(owner=owner) | Q(status="queued"), id=run_id)):
        _release(run)


def _queue(run: Run) -> None:
    # The gaps grow, so that a long queue is not made longer by nudges for runs that are already in it.
    gap = min(mailbox.LOST_NUDGE_SECONDS * 2 ** min(run.nudges, 10), LONGEST_NUDGE_GAP_SECONDS)
    run.status, run.wake_at, run.nudges = "queued", time.time() + gap, run.nudges + 1
    run.save(update_fields=["status", "wake_at", "nudges"])
    transaction.on_commit(partial(nudge, run.id.hex))


def _release(run: Run) -> None:
    run.owner, run.lease_until, run.recoveries = None, None, run.recoveries + 1
    run.save(update_fields=["owner", "lease_until", "recoveries"])
    if run.recoveries <= MOST_RECOVERIES:
        _queue(run)
    elif run.recoveries == MOST_RECOVERIES + 1:
        # A worker winds it up, so that a write under way still becomes an in-doubt request.
        mailbox.post(run, stop_mail(STALLED))
    else:
        _fail(run)


def _fail(run: Run) -> None:
    """Not even winding up works, so the journal is closed from here."""
    append_events(run.id.hex, [next_event(run.id.hex, "run.failed", error=STALLED)])
    run.status, run.wake_at, run.ended_at, run.summary = (
        "failed",
        None,
        timezone.now(),
        run.summary | {"error": STALLED},
    )
    run.save(update_fields=["status", "wake_at", "ended_at", "summary"])
    callbacks.make_due(run.id.hex)
    inbox_rows.close(run.requests.exclude(kind__in=("in-doubt", "notice")), Request.Status.WITHDRAWN)
