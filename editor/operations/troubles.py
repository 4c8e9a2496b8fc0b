"""What keeps work from being done. The wording holds no figure or name, since anyone may read it."""

from collections.abc import Iterator, Sequence
from datetime import timedelta

from django.conf import settings
from django.db.models import QuerySet
from django.utils import timezone

from editor.operations.models import PATIENCE_SECONDS, Process
from editor.operations.shapes import TroubleOut
from editor.runs import health
from editor.runs.models import Run
from editor.triggers.models import Trigger

_RESTART = "See the log, and restart `flowyard serve`."
_MEND_WORKERS = _RESTART if settings.EMBEDDED else "Check Redis, and start, restart or add a `flowyard worker`."
_MEND_SCHEDULER = _RESTART if settings.EMBEDDED else "Start or restart `flowyard scheduler`."
_ALL_FULL = "Every worker is full. Add one, or raise FLOWYARD_RUNS_PER_WORKER."


def late_schedules(triggers: QuerySet[Trigger]) -> QuerySet[Trigger]:
    return triggers.filter(next_at__lt=timezone.now() - timedelta(seconds=PATIENCE_SECONDS))


def count_up(processes: Sequence[Process], role: str) -> int:
    return sum(each.is_up for each in processes if each.role == role)


def neglected_work(
    runs: QuerySet[Run], triggers: QuerySet[Trigger], processes: Sequence[Process]
) -> Iterator[TroubleOut]:
    if health.stalled(runs, processes).exists():
        are_full = {each.state for each in processes if each.role == "worker" and each.is_up} == {"full"}
        message = "Runs are queued, and no worker is taking them."
        yield TroubleOut(code="queue-stalled", message=message, fix=_ALL_FULL if are_full else _MEND_WORKERS)
    if health.overdue(runs).exists() or late_schedules(triggers).exists():
        yield TroubleOut(code="timers-overdue", message="Timers are due, and have not fired.", fix=_MEND_SCHEDULER)
    if health.abandoned(runs).exists():
        message = "Runs have lost their worker, and have not been recovered."
        yield TroubleOut(code="runs-abandoned", message=message, fix=_MEND_SCHEDULER)


def missing_parts(processes: Sequence[Process], *, starting_counts: bool) -> Iterator[TroubleOut]:
    present = {each.role for each in processes if each.is_up or (starting_counts and each.state == "starting")}
    if "worker" not in present:
        yield TroubleOut(code="no-worker", message="No worker is reading the queue.", fix=_MEND_WORKERS)
    if "scheduler" not in present:
        yield TroubleOut(code="no-scheduler", message="No scheduler is at work.", fix=_MEND_SCHEDULER)
