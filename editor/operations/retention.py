"""A workspace's retention settings, and which runs they cover."""

from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from editor.accounts.actors import Actor
from editor.accounts.roles import Role
from editor.audit.log import record
from editor.inbox.models import Request
from editor.operations.models import Retention
from editor.runs.models import Callback, Run


def retention_of(actor: Actor) -> Retention:
    return Retention.objects.visible_to(actor).first() or Retention(workspace_id=actor.workspace_id)


@transaction.atomic
def set_retention(actor: Actor, run_days: int | None, test_run_days: int | None) -> Retention:
    actor.require(Role.ADMIN)
    actor.require_person("change how long runs are kept")
    due_at = timezone.now() if run_days or test_run_days else None
    wanted = {"run_days": run_days, "test_run_days": test_run_days, "due_at": due_at}
    record(actor, "retention.changed", runDays=run_days, testRunDays=test_run_days)
    return Retention.objects.update_or_create(workspace_id=actor.workspace_id, defaults=wanted)[0]


def preview(actor: Actor, run_days: int | None, test_run_days: int | None) -> int:
    actor.require(Role.ADMIN)
    return expired(Retention(workspace_id=actor.workspace_id, run_days=run_days, test_run_days=test_run_days)).count()


def expired(retention: Retention) -> QuerySet[Run]:
    """Only runs that have ended, and of which nobody still needs to hear: a person in the inbox, or a caller."""
    runs, now = Run.objects.in_workspace(retention.workspace_id), timezone.now()
    periods = {False: retention.run_days, True: retention.test_run_days or retention.run_days}
    cutoffs = {is_test: now - timedelta(days=days) for is_test, days in periods.items() if days}
    if not cutoffs:
        return runs.none()
    old = Q()
    for is_test, cutoff in cutoffs.items():
        old |= Q(ended_at__lt=cutoff, version__number__isnull=is_test)
    has_open_request = Exists(Request.objects.filter(run=OuterRef("pk"), status=Request.Status.OPEN))
    owes_callback = Exists(Callback.objects.filter(run=OuterRef("pk"), due_at__isnull=False))
    # The time of creation is what is indexed.
    return runs.filter(old, ~has_open_request, ~owes_callback, created_at__lt=max(cutoffs.values()))
