"""How the server is doing: for a member their own workspace, and for the operator all of it."""

from importlib.metadata import version

from django.conf import settings

from editor.accounts.actors import Actor
from editor.accounts.services import require_operator
from editor.operations.models import Process
from editor.operations.shapes import OperationsOut, OverdueTimerOut, WholeServerOut
from editor.operations.troubles import count_up, late_schedules, missing_parts, neglected_work
from editor.rest.problems import Refusal
from editor.runs.health import overdue, queue_health
from editor.runs.models import Run
from editor.triggers.models import Trigger

MOST_TIMERS = 20


def overview(actor: Actor) -> OperationsOut:
    processes = list(Process.objects.order_by("-role", "started_at"))
    runs, triggers, server = Run.objects.visible_to(actor), Trigger.objects.visible_to(actor), None
    own_queue = queue_health(runs, processes)
    if _acts_as_operator(actor):
        runs, triggers = Run.objects.all(), Trigger.objects.all()
        server = WholeServerOut(queue=queue_health(runs, processes), processes=processes)
    return OperationsOut(
        version=version("flowyard"),
        mode="embedded" if settings.EMBEDDED else "distributed",
        troubles=[*neglected_work(runs, triggers, processes), *missing_parts(processes, starting_counts=True)],
        workers=count_up(processes, "worker"),
        schedulers=count_up(processes, "scheduler"),
        queue=own_queue,
        overdue_timers=_overdue_timers(actor),
        server=server,
    )


def _acts_as_operator(actor: Actor) -> bool:
    try:
        require_operator(actor)
    except Refusal:
        return False
    return True


def _overdue_timers(actor: Actor) -> list[OverdueTimerOut]:
    runs = overdue(Run.objects.visible_to(actor)).order_by("wake_at")[:MOST_TIMERS]
    schedules = late_schedules(Trigger.objects.visible_to(actor)).order_by("next_at")[:MOST_TIMERS]
    timers = [
        OverdueTimerOut(due_at=due, name=name, deployment=deployment, run=run_id)
        for due, name, deployment, run_id in runs.values_list("wake_at", "workflow__name", "deployment__name", "id")
    ]
    timers += [
        OverdueTimerOut(due_at=each.next_at, name=each.name, deployment=each.deployment.name) for each in schedules
    ]
    return sorted(timers, key=lambda timer: timer.due_at)[:MOST_TIMERS]
