"""Who has a run, and for how long."""

import time
from typing import Any

from django.conf import settings
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.models import FloatField
from django.db.models.expressions import RawSQL

from editor.runs.models import Run

CLOCK = "monotonic_seconds()" if settings.EMBEDDED else "extract(epoch FROM clock_timestamp())"
"""One clock for all: PostgreSQL's own or, embedded, the process's, which stands still while a laptop sleeps."""
NEW_LEASE = f"{CLOCK} + {settings.LEASE_SECONDS}"


def add_clock_to_sqlite(connection: BaseDatabaseWrapper, **_: Any) -> None:
    if connection.vendor == "sqlite":
        connection.connection.create_function("monotonic_seconds", 0, time.monotonic)


def now() -> RawSQL:
    return RawSQL(CLOCK, (), FloatField())


def renew(owner: str, run_ids: list[str]) -> set[str]:
    """Returns those that are still this owner's."""
    owned = Run.objects.filter(owner=owner, id__in=run_ids)
    owned.update(lease_until=RawSQL(NEW_LEASE, (), FloatField()))
    return {run_id.hex for run_id in owned.values_list("id", flat=True)}
