"""Prometheus metrics of the whole server. All come from the database, so every web process gives the same ones."""

import time
from collections.abc import Iterator
from itertools import accumulate, product
from typing import get_args

from django.db.models import Min
from prometheus_client import Metric, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, HistogramMetricFamily

from editor.accounts.models import Workspace
from editor.inbox.models import Request
from editor.operations.counting import BOUNDS, SUM, Series
from editor.operations.models import Process, State
from editor.operations.totals import read_totals
from editor.operations.troubles import late_schedules, neglected_work
from editor.runs.health import overdue, queue_health
from editor.runs.models import FINAL_STATUSES, Run
from editor.triggers.models import Trigger

Labels = dict[str, tuple[str, ...]]

_STATUS: Labels = {"status": FINAL_STATUSES}
_KIND: Labels = {"kind": ("model", "tool", "http", "code", "unknown")}
# Every series is there from the start, because Prometheus sees no increase in a series' first value.
COUNTERS: dict[str, tuple[str, Labels]] = {
    "runs_taken": ("Times that a worker started or resumed a run.", {}),
    "runs_ended": ("Runs that ended.", _STATUS),
    "steps_ended": ("Steps that ended.", {"status": ("finished", "failed", "cancelled")}),
    "calls": ("Calls that ended.", _KIND | {"result": ("finished", "failed", "in-doubt")}),
    "model_tokens": ("Tokens that models were sent and gave.", {"direction": ("input", "output")}),
    "model_usd": ("What models cost, where their price is known.", {}),
}
HISTOGRAMS = {
    "run_seconds": ("From a run's first event to its last, waits included.", _STATUS),
    "call_seconds": ("How long calls took.", _KIND),
}


class _Server:
    def collect(self) -> Iterator[Metric]:
        totals = read_totals()
        return iter([*_gauges(), *_counters(totals), *_histograms(totals)])


def exposition() -> bytes:
    return generate_latest(_Server())


def _gauges() -> Iterator[Metric]:
    runs, triggers, processes = Run.objects.all(), Trigger.objects.all(), list(Process.objects.all())
    queue, workers = queue_health(runs, processes), [each for each in processes if each.capacity and each.is_up]
    oldest = overdue(runs).aggregate(due=Min("wake_at"))["due"]
    # Naming the workspaces lets this use the inbox's index.
    requests = Request.objects.filter(workspace__in=Workspace.objects.all(), status=Request.Status.OPEN)
    for name, meaning, value in (
        ("healthy", "1 while /healthz answers 200.", not any(neglected_work(runs, triggers, processes))),
        ("runs_stalled", "Queued runs that no worker is taking.", queue.stalled),
        ("runs_abandoned", "Runs that lost their worker and were not recovered.", queue.abandoned),
        ("timers_overdue", "Timers and schedules well past due.", queue.overdue + late_schedules(triggers).count()),
        ("timer_lag_seconds", "How late the oldest overdue run is.", time.time() - oldest if oldest else 0),
        ("requests_open", "Requests in all inboxes.", requests.count()),
        (
            "worker_capacity",
            "How many runs the workers that are up can drive.",
            sum(each.capacity or 0 for each in workers),
        ),
    ):
        yield GaugeMetricFamily(f"flowyard_{name}", meaning, value)
    by_status = GaugeMetricFamily("flowyard_runs", "Runs that have not ended.", labels=["status"])
    for status in ("queued", "running", "waiting"):
        by_status.add_metric([status], getattr(queue, status))
    by_state = GaugeMetricFamily("flowyard_processes", "Workers and schedulers.", labels=["role", "state"])
    for pair in product(("worker", "scheduler"), get_args(State)):
        by_state.add_metric(pair, sum((each.role, each.state) == pair for each in processes))
    yield from (by_status, by_state)


def _counters(totals: dict[Series, float]) -> Iterator[Metric]:
    for name, (meaning, labels) in COUNTERS.items():
        family = CounterMetricFamily(f"flowyard_{name}", meaning, labels=list(labels))
        for values in product(*labels.values()):
            family.add_metric(values, totals.get((name, *values), 0))
        yield family


def _histograms(totals: dict[Series, float]) -> Iterator[Metric]:
    for name, (meaning, labels) in HISTOGRAMS.items():
        family = HistogramMetricFamily(f"flowyard_{name}", meaning, labels=list(labels))
        for values in product(*labels.values()):
            buckets = accumulate(totals.get((name, *values, bound), 0) for bound in BOUNDS)
            family.add_metric(values, list(zip(BOUNDS, buckets, strict=True)), totals.get((name, *values, SUM), 0))
        yield family
