from collections.abc import Iterator
from contextlib import contextmanager

from editor.connections.mending import RELIST_SECONDS, relist_blocking_toolsets
from editor.inbox.notifying.sending import notify
from editor.runs import callbacks, recovery
from editor.server.repeating import Repeating
from editor.triggers.schedules.chore import fire_due
from editor.triggers.throttle import forget_old_tallies

SWEEP_SECONDS = 0.25
NOTIFY_SECONDS = 2
SCHEDULE_SECONDS = 1
TIDY_SECONDS = 600


@contextmanager
def scheduling() -> Iterator[None]:
    chores = [
        Repeating("scheduler", SWEEP_SECONDS, recovery.sweep),
        Repeating("notifier", NOTIFY_SECONDS, notify),
        Repeating("caller", SWEEP_SECONDS, callbacks.send_due),
        Repeating("timetable", SCHEDULE_SECONDS, fire_due),
        Repeating("lister", RELIST_SECONDS, relist_blocking_toolsets),
        Repeating("tidier", TIDY_SECONDS, forget_old_tallies),
    ]
    for chore in chores:
        chore.start()
    yield
    for chore in chores:
        chore.stop()
