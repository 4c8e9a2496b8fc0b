"""Firing the schedules that are due. Any number of schedulers may do this at once."""

import logging
from datetime import datetime, timedelta
from functools import partial
from zoneinfo import ZoneInfo

from django.db import transaction
from django.utils.timezone import now

from editor.runs.models import FINAL_STATUSES, Run
from editor.triggers.deliveries import Outcome, Source, deliver, record
from editor.triggers.firing import input_for, start_run
from editor.triggers.models import Trigger
from editor.triggers.schedules.cron import firings, latest_firing
from editor.triggers.shapes import Schedule
from runtime.language.data import JsonObject

logger = logging.getLogger(__name__)

MISSED_AFTER = timedelta(minutes=5)


def fire_due() -> None:
    for trigger_id in Trigger.objects.filter(next_at__lte=now()).order_by("next_at").values_list("id", flat=True):
        try:
            _fire(trigger_id)
        except Exception:  # One schedule must not hold up the others.
            logger.exception("The schedule with id %s did not fire, and is tried again.", trigger_id)


@transaction.atomic
def _fire(trigger_id: int) -> None:
    """The run starts in the transaction that moves `next_at` on, so each firing happens once."""
    moment = now()
    due = Trigger.objects.locked(skip_locked=True).filter(id=trigger_id, next_at__lte=moment)
    if (trigger := due.first()) is None:
        return
    schedule, firing = trigger.settings, trigger.next_at
    assert isinstance(schedule, Schedule)
    assert firing
    if moment - firing > MISSED_AFTER:
        first, firing = firing, latest_firing(schedule.cron, schedule.time_zone, firing, moment)
        if first != firing:
            reason = f"No scheduler ran from this firing on. Only the one of {_shown(schedule, firing)} is considered."
            record(trigger, Source(_shown(schedule, first)), Outcome("skipped", reason=reason))
    event = schedule_event(schedule, firing)
    act = partial(_start, trigger, schedule, event, is_missed=moment - firing > MISSED_AFTER)
    outcome = deliver(trigger, Source(_shown(schedule, firing), event), act)
    following = next(firings(schedule.cron, schedule.time_zone, firing), None)
    due.update(next_at=following, last_run=outcome.run_id or trigger.last_run_id)


def _start(trigger: Trigger, schedule: Schedule, event: JsonObject, *, is_missed: bool) -> Outcome:
    if is_missed and schedule.missed == "skip":
        return Outcome("skipped", reason="No scheduler ran at that time, and this schedule skips missed firings.")
    under_way = Run.objects.exclude(status__in=FINAL_STATUSES)
    if schedule.overlap == "skip" and trigger.last_run_id and under_way.filter(id=trigger.last_run_id).exists():
        return Outcome("skipped", trigger.last_run_id, "The last run was still under way.")
    return start_run(trigger, input_for(trigger, event, {}), f"schedule:{trigger.name}")


def schedule_event(schedule: Schedule, firing: datetime) -> JsonObject:
    return {"scheduledAt": firing.astimezone(ZoneInfo(schedule.time_zone)).isoformat(timespec="seconds")}


def _shown(schedule: Schedule, firing: datetime) -> str:
    return f"{firing.astimezone(ZoneInfo(schedule.time_zone)):%Y-%m-%d %H:%M %Z}"
