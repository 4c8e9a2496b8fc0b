"""Whether queued work is being consumed, which a worker's being alive does not tell.

The checks keep to a range of a small index, so their cost does not grow with the runs that are stored or asleep.
"""

import time
from collections.abc import Sequence

from django.db.models import Exists, OuterRef, Q, QuerySet
from pydantic import Field

from editor.operations.models import PATIENCE_SECONDS, Process, is_recent
from editor.rest.shapes import Out
from editor.runs.models import Run
from editor.runs.recovery import LONGEST_NUDGE_GAP_SECONDS
from editor.runs.storage import leases

# The scheduler's nudges come 3, 6 and 12 s after a run was queued.
NUDGES_OF_A_STALLED_RUN = 3


class QueueHealth(Out):
    queued: int
    running: int
    waiting: int
    stalled: int = Field(description="Queued runs that were offered again and again while no worker took any run.")
    overdue: int = Field(description="Waiting runs whose timer is well past due.")
    abandoned: int = Field(description="Running runs whose worker is long gone, and that nothing has recovered.")


def queue_health(runs: QuerySet[Run], processes: Sequence[Process]) -> QueueHealth:
    return QueueHealth(
        queued=_queued(runs).count(),
        running=_among(runs, owner__isnull=False).count(),
        waiting=runs.filter(status="waiting").count(),
        stalled=stalled(runs, processes).count(),
        overdue=overdue(runs).count(),
        abandoned=abandoned(runs).count(),
    )


def _among(runs: QuerySet[Run], **conditions: object) -> QuerySet[Run]:
    """This way round, or SQLite would go through the whole workspace and not the scheduler's index."""
    return Run.objects.filter(Exists(runs.filter(pk=OuterRef("pk"))), **conditions)


def _queued(runs: QuerySet[Run]) -> QuerySet[Run]:
    latest_nudge = time.time() + LONGEST_NUDGE_GAP_SECONDS + PATIENCE_SECONDS
    return _among(runs, wake_at__gte=0, wake_at__lte=latest_nudge, status="queued")


def stalled(runs: QuerySet[Run], processes: Sequence[Process]) -> QuerySet[Run]:
    """A long queue that moves is not stalled, and nor is a run that waits its turn under a concurrency limit."""
    workers = [each for each in processes if each.role == "worker"]
    if any(is_recent(worker.took_run_at) for worker in workers):
        return runs.none()
    left = _queued(runs).filter(Q(nudges__gte=NUDGES_OF_A_STALLED_RUN) | Q(wake_at__lt=time.time() - PATIENCE_SECONDS))
    return left.filter(is_limited=False) if any(worker.is_up for worker in workers) else left


def overdue(runs: QuerySet[Run]) -> QuerySet[Run]:
    return _among(runs, wake_at__gte=0, wake_at__lt=time.time() - PATIENCE_SECONDS, status="waiting")


def abandoned(runs: QuerySet[Run]) -> QuerySet[Run]:
    return _among(runs, owner__isnull=False, lease_until__lt=leases.now() - PATIENCE_SECONDS)
