"""A deployment's runs, period by period. A run counts where it started, and a request where it was opened."""

import math
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

from django.conf import settings
from django.db.models import FloatField, Func, QuerySet

from editor.inbox.models import Request
from editor.inspection.shapes import DashboardOut, PeriodOut, Span, SpreadOut
from editor.runs.models import FINAL_STATUSES, Run

HOUR, DAY = 3600, 86_400
PERIODS: dict[Span, tuple[int, int]] = {
    "day": (24, HOUR),
    "week": (28, 6 * HOUR),
    "month": (30, DAY),
    "quarter": (90, DAY),
}
"""How many, of how many seconds."""
_OF_A_RUN = ("status", "spent_input", "spent_output", "spent_usd")


class _Epoch(Func):
    """Reading a moment as a number is many times quicker than making a `datetime` of it."""

    output_field = FloatField()
    template = (
        "round((julianday(%(expressions)s) - 2440587.5) * 86400, 3)"
        if settings.EMBEDDED
        else "date_part('epoch', %(expressions)s)"
    )


@dataclass(slots=True)
class _Tally:
    statuses: Counter[str] = field(default_factory=Counter)
    input_tokens: int = 0
    output_tokens: int = 0
    usd: float = 0
    latencies: list[float] = field(default_factory=list)
    waits: list[float] = field(default_factory=list)


def dashboard(deployment_id: int, span: Span, utc_offset_minutes: int) -> DashboardOut:
    """The last period is the one under way. Days begin at midnight, at that offset from UTC."""
    (count, seconds), now, offset = PERIODS[span], time.time(), utc_offset_minutes * 60
    start = ((now + offset) // seconds + 1 - count) * seconds - offset
    within = {"created_at__gte": _as_moment(start), "created_at__lt": _as_moment(start + count * seconds)}
    tallies = [_Tally() for _ in range(count)]
    # Rounded to a millisecond, the last instant of the last period may pass for the first of another.
    periods = dict(enumerate([*tallies, tallies[-1]]))
    runs = Run.objects.filter(deployment=deployment_id, **within)
    for began, ended, status, tokens_in, tokens_out, usd in _rows(runs, "ended_at", *_OF_A_RUN):
        tally = periods[(began - start) // seconds]
        tally.statuses[status] += 1
        tally.input_tokens += tokens_in
        tally.output_tokens += tokens_out
        tally.usd += usd
        if status == "completed":
            tally.latencies.append(ended - began)
    requests = Request.objects.filter(run__deployment=deployment_id, **within).exclude(kind="notice")
    for opened, closed in _rows(requests, "closed_at"):
        periods[(opened - start) // seconds].waits.append((closed or now) - opened)
    shown = [_shown(start + index * seconds, [tally]) for index, tally in enumerate(tallies)]
    return DashboardOut(period_seconds=seconds, total=_shown(start, tallies), periods=shown)


def _rows(rows: QuerySet[Run] | QuerySet[Request], end: str, *more: str) -> Iterator[tuple[Any, ...]]:
    return rows.values_list(_Epoch("created_at"), _Epoch(end), *more).iterator(chunk_size=5000)


def _as_moment(epoch_seconds: float) -> datetime:
    return datetime.fromtimestamp(epoch_seconds, UTC)


def _shown(start: float, tallies: list[_Tally]) -> PeriodOut:
    statuses = sum((tally.statuses for tally in tallies), Counter[str]())
    return PeriodOut(
        start=_as_moment(start),
        runs=statuses.total(),
        **{status: statuses[status] for status in FINAL_STATUSES},
        input_tokens=sum(tally.input_tokens for tally in tallies),
        output_tokens=sum(tally.output_tokens for tally in tallies),
        usd=round(sum(tally.usd for tally in tallies), 9),
        latency=_spread([seconds for tally in tallies for seconds in tally.latencies]),
        waiting=_spread([seconds for tally in tallies for seconds in tally.waits]),
    )


def _spread(seconds: list[float]) -> SpreadOut:
    """By nearest rank, so each figure is one that happened. Clocks of different machines may disagree a little."""
    seconds.sort()
    ranks = (math.ceil(len(seconds) * percent / 100) for percent in (50, 95))
    median, p95 = (max(round(seconds[rank - 1], 3), 0) if seconds else None for rank in ranks)
    return SpreadOut(count=len(seconds), median=median, p95=p95)
