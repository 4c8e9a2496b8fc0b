"""A deployment's concurrency limit. A run has a place while a worker drives it, and none while it waits."""

from functools import partial

from django.db import transaction
from django.db.models import QuerySet

from editor.celery import nudge
from editor.deployments.models import Deployment
from editor.runs.models import Run

MOST_WOKEN_AT_ONCE = 500


def has_place(deployment_id: int, run_id: str) -> bool:
    """Oldest first. In the transaction that claims the run, the answer holds until that commits."""
    room = _room(deployment_id, lock=transaction.get_connection().in_atomic_block)
    since = Run.objects.filter(id=run_id, cancel_requested=False).values_list("created_at", flat=True).first()
    if room is None or since is None:
        return True
    return _runs(deployment_id, "queued").filter(created_at__lt=since)[:room].count() < room


def wake_next(deployment_id: int) -> None:
    """If a nudge is lost, the scheduler sends another."""
    room = _room(deployment_id, lock=False)
    line = _runs(deployment_id, "queued").order_by("created_at").values_list("id", flat=True)
    for run_id in line[: MOST_WOKEN_AT_ONCE if room is None else min(room, MOST_WOKEN_AT_ONCE)]:
        nudge(run_id.hex)


def _room(deployment_id: int, *, lock: bool) -> int | None:
    """None if there is no limit any more."""
    deployments = Deployment.objects.select_for_update(no_key=True) if lock else Deployment.objects.all()
    limit = deployments.filter(id=deployment_id).values_list("concurrency", flat=True).first()
    return limit and max(limit - _runs(deployment_id, "running").count(), 0)


def _runs(deployment_id: int, status: str) -> QuerySet[Run]:
    return Run.objects.filter(deployment=deployment_id, is_limited=True, status=status)


def follow_limit(deployment: Deployment) -> None:
    """Brings the runs that are under way under a new limit."""
    if deployment.concurrency:
        Run.objects.filter(deployment=deployment, ended_at=None, is_limited=False).update(is_limited=True)
    transaction.on_commit(partial(wake_next, deployment.pk))
