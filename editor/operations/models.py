from datetime import datetime, timedelta
from typing import Literal

from django.conf import settings
from django.db import models
from django.utils import timezone

from editor.accounts.scoping import WorkspaceRow

REPORT_SECONDS = settings.LEASE_SECONDS / 2
PATIENCE_SECONDS = REPORT_SECONDS * 4
"""How late a report, a probe or a timer may be before something counts as wrong."""

State = Literal["starting", "working", "full", "stalled", "lost"]


def is_recent(moment: datetime | None) -> bool:
    return moment is not None and timezone.now() - moment < timedelta(seconds=PATIENCE_SECONDS)


class Process(models.Model):
    """A worker or scheduler, as it last reported. It belongs to the server, and so to no workspace."""

    id = models.UUIDField(primary_key=True)
    role = models.CharField(max_length=16)
    host = models.CharField(max_length=255)
    pid = models.PositiveIntegerField()
    version = models.CharField(max_length=64)
    started_at = models.DateTimeField()
    seen_at = models.DateTimeField()
    worked_at = models.DateTimeField(null=True)
    """When a worker last got a probe or a run off the queue, or a scheduler finished a sweep."""
    took_run_at = models.DateTimeField(null=True)
    runs = models.PositiveIntegerField(null=True)
    capacity = models.PositiveIntegerField(null=True)

    def __str__(self) -> str:
        return f"{self.role} {self.host}:{self.pid}"

    @property
    def state(self) -> State:
        if not is_recent(self.seen_at):
            return "lost"
        if self.capacity and (self.runs or 0) >= self.capacity:
            return "full"
        if is_recent(self.worked_at):
            return "working"
        return "starting" if is_recent(self.started_at) else "stalled"

    @property
    def is_up(self) -> bool:
        return self.state in ("working", "full")


class Total(models.Model):
    """One series of a counter, summed over every worker that there has been."""

    series = models.CharField(max_length=100, primary_key=True)
    value = models.FloatField()

    def __str__(self) -> str:
        return self.series


class Retention(WorkspaceRow):
    """For how many days a workspace keeps runs that have ended. With no row, or no number, it keeps them for good."""

    run_days = models.PositiveIntegerField(null=True)
    test_run_days = models.PositiveIntegerField(null=True)
    due_at = models.DateTimeField(null=True)
    """When a scheduler next applies it."""
    applied_at = models.DateTimeField(null=True)
    deleted = models.BigIntegerField(default=0)
    """How many runs it has deleted in all."""

    class Meta:
        constraints = (models.UniqueConstraint(fields=("workspace",), name="one_retention_per_workspace"),)
