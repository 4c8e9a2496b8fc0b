"""Who has a run, and for how long."""

import time
from collections.abc import Container
from itertools import islice
from typing import Any

from django.conf import settings
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models import FloatField, QuerySet
from django.db.models.expressions import RawSQL

from editor.runs.models import Run

CLOCK = "monotonic_seconds()" if settings.EMBEDDED else "extract(epoch FROM clock_timestamp())"
"""One clock for all: PostgreSQL's own or, embedded, the process's, which stands still while a laptop sleeps."""
NEW_LEASE = f"{CLOCK} + {settings.LEASE_SECONDS}"
MOST_EXPIRED_AT_ONCE = 500

driven_here: dict[str | None, Container[str]] = {}
"""By owner, the ids of the runs that a worker in this process has."""


def add_clock_to_sqlite(connection: BaseDatabaseWrapper, **_: Any) -> None:
    if connection.vendor == "sqlite":
        connection.connection.create_function("monotonic_seconds", 0, time.monotonic)


def now() -> RawSQL:
    return RawSQL(CLOCK, (), FloatField())


def expired() -> QuerySet[Run] | None:
    """None if there are none. A run that this very process is driving has not lost its owner, whatever its lease says.

    On a busy SQLite the heartbeat can wait for the write lock for longer than a lease.
    """
    runs = Run.objects.filter(owner__isnull=False, lease_until__lt=now())
    lost = (run_id for run_id, owner in runs.values_list("id", "owner") if run_id.hex not in driven_here.get(owner, ()))
    return runs.filter(id__in=some) if (some := list(islice(lost, MOST_EXPIRED_AT_ONCE))) else None


def renew(owner: str, run_ids: list[str]) -> set[str]:
    """Returns those that are still this owner's."""
    owned = Run.objects.filter(owner=owner, id__in=run_ids)
    owned.update(lease_until=RawSQL(NEW_LEASE, (), FloatField()))
    return {run_id.hex for run_id in owned.values_list("id", flat=True)}
