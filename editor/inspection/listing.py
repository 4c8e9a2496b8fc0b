"""The list of runs. A page is one query, after one for each name in the filter."""

import re
from datetime import UTC, datetime
from functools import partial
from uuid import UUID

from django.db.models import Q, QuerySet

from editor.accounts.actors import Actor
from editor.inspection.shapes import RunFilterIn
from editor.rest.paging import Page, paginate
from editor.runs.lookups import deployment_id, named_runs, show_run, visible_runs
from editor.runs.models import Run
from editor.runs.shapes import RunSummaryOut
from editor.workflows.lookups import find_workflow
from editor.workflows.searching import folded

_START_OF_AN_ID = re.compile(r"[0-9a-f]{8,32}")
# Every run passes through these, so an index of them would cost each start. The scheduler's indexes hold them all.
_KNOWN_BY = {"queued": "wake_at__isnull", "running": "owner__isnull"}
_EARLIEST, _LATEST = datetime(1970, 1, 1, tzinfo=UTC), datetime(9999, 1, 1, tzinfo=UTC)


def list_runs(actor: Actor, wanted: RunFilterIn, cursor: str | None) -> Page[RunSummaryOut]:
    show = partial(show_run, shape=RunSummaryOut)
    return paginate(named_runs(_matching(actor, wanted)), cursor, order=["-created_at", "-id"], show=show)


def _matching(actor: Actor, wanted: RunFilterIn) -> QuerySet[Run]:
    conditions = {
        "workflow": wanted.workflow and find_workflow(actor, wanted.workflow),
        "deployment": wanted.deployment and deployment_id(actor, wanted.deployment),
        "status": wanted.status,
        "outcome": wanted.outcome,
        "created_at__gte": wanted.since and _storable(wanted.since),
        "created_at__lt": wanted.until and _storable(wanted.until),
    }
    runs = visible_runs(actor).filter(**{field: value for field, value in conditions.items() if value})
    if wanted.status in _KNOWN_BY:
        runs = runs.filter(id__in=Run.objects.filter(**{_KNOWN_BY[wanted.status]: False}))
    return runs.filter(*map(_mentioning, folded(wanted.q).split()))


def _storable(moment: datetime) -> datetime:
    """At either end of the calendar, a moment may have no equal in UTC."""
    return min(max(moment, _EARLIEST), _LATEST)


def _mentioning(word: str) -> Q:
    in_text, digits = Q(search_text__contains=word), word.replace("-", "")
    if not _START_OF_AN_ID.fullmatch(digits):
        return in_text
    return in_text | Q(id__range=(UUID(digits.ljust(32, "0")), UUID(digits.ljust(32, "f"))))
