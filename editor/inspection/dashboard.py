"""A deployment's runs, period by period. A run counts where it started, and a request where it was opened."""

import json
import math
import time
from dataclasses import dataclass
from datetime import UTC, datetime
from itertools import chain, pairwise

from django.conf import settings
from django.db import connection

from editor.db.calls import sql
from editor.inspection.shapes import DashboardOut, PeriodOut, Span, SpreadOut

HOUR, DAY = 3600, 86_400
PERIODS: dict[Span, tuple[int, int]] = {
    "day": (24, HOUR),
    "week": (28, 6 * HOUR),
    "month": (30, DAY),
    "quarter": (90, DAY),
}
"""How many, of how many seconds."""
_SUMS = ("runs", "completed", "failed", "cancelled", "input_tokens", "output_tokens", "usd")

if settings.EMBEDDED:
    _EPOCH = "round((julianday({}) - 2440587.5) * 86400, 3)"
    _MILLISECONDS = "json_group_array(CAST((julianday(ended_at) - julianday(created_at)) * 86400000 + 0.5 AS int))"
else:
    _EPOCH = "date_part('epoch', {})"
    _MILLISECONDS = "json_agg((date_part('epoch', ended_at - created_at) * 1000)::int8)"
# Latencies come as one list, since fetching a row for each run takes several times as long.
_RUNS_OF_A_PERIOD = f"""
    SELECT CAST(%s AS int), CAST({_MILLISECONDS} FILTER (WHERE status = 'completed') AS text), count(*),
        count(*) FILTER (WHERE status = 'completed'), count(*) FILTER (WHERE status = 'failed'),
        count(*) FILTER (WHERE status = 'cancelled'), sum(spent_input), sum(spent_output), sum(spent_usd)
    FROM runs_run WHERE deployment_id = %s AND created_at >= %s AND created_at < %s
"""
_REQUESTS = f"""
    SELECT {_EPOCH.format("request.created_at")}, {_EPOCH.format("closed_at")}
    FROM inbox_request request CROSS JOIN runs_run run
    WHERE run.id = request.run_id AND run.deployment_id = %s AND request.created_at >= %s AND request.created_at < %s
        AND kind <> 'notice'
"""


@dataclass(slots=True)
class _Tally:
    sums: dict[str, float]
    latencies: list[float]
    waits: list[float]
    """Both in milliseconds."""


def dashboard(deployment_id: int, span: Span, utc_offset_minutes: int) -> DashboardOut:
    """The last period is the one under way. Days begin at midnight, at that offset from UTC."""
    (count, seconds), now, offset = PERIODS[span], time.time(), utc_offset_minutes * 60
    start = ((now + offset) // seconds + 1 - count) * seconds - offset
    edges = [datetime.fromtimestamp(start + index * seconds, UTC) for index in range(count + 1)]
    stored = [connection.ops.adapt_datetimefield_value(edge) for edge in edges]
    tallies = _tally_runs(deployment_id, stored)
    for opened, closed in sql(_REQUESTS, deployment_id, stored[0], stored[-1]).fetchall():
        # Rounded to a millisecond, the last instant of the last period may pass for the first of another.
        tallies[min(int((opened - start) // seconds), count - 1)].waits.append(((closed or now) - opened) * 1000)
    periods = list(map(_shown, edges, tallies))
    return DashboardOut(period_seconds=seconds, total=_shown(edges[0], _total(tallies)), periods=periods)


def _tally_runs(deployment_id: int, edges: list[str | None]) -> list[_Tally]:
    periods = [(index, deployment_id, *ends) for index, ends in enumerate(pairwise(edges))]
    rows = sql(" UNION ALL ".join([_RUNS_OF_A_PERIOD] * len(periods)), *chain(*periods)).fetchall()
    return [
        _Tally({name: amount or 0 for name, amount in zip(_SUMS, sums, strict=True)}, json.loads(latencies or "[]"), [])
        for _, latencies, *sums in sorted(rows)
    ]


def _total(tallies: list[_Tally]) -> _Tally:
    total = _Tally(dict.fromkeys(_SUMS, 0), [], [])
    for tally in tallies:
        total.sums = {name: amount + tally.sums[name] for name, amount in total.sums.items()}
        total.latencies += tally.latencies
        total.waits += tally.waits
    return total


def _shown(start: datetime, tally: _Tally) -> PeriodOut:
    sums = tally.sums | {"usd": round(tally.sums["usd"], 9)}
    return PeriodOut(start=start, latency=_spread(tally.latencies), waiting=_spread(tally.waits), **sums)


def _spread(milliseconds: list[float]) -> SpreadOut:
    """By nearest rank, so each figure is one that happened. Clocks of different machines may disagree a little."""
    milliseconds.sort()
    ranks = (math.ceil(len(milliseconds) * percent / 100) for percent in (50, 95))
    median, p95 = (max(round(milliseconds[rank - 1]), 0) / 1000 if milliseconds else None for rank in ranks)
    return SpreadOut(count=len(milliseconds), median=median, p95=p95)
