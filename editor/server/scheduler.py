from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial

from django.db import connection

from editor.connections.mending import RELIST_SECONDS, relist_blocking_toolsets
from editor.files.tidying import REVIEW_SECONDS, delete_unused_files
from editor.inbox.notifying.sending import notify
from editor.operations.backup.locking import unless_backing_up
from editor.operations.presence import Presence, forget_lost_processes
from editor.operations.pruning import prune_due
from editor.runs import callbacks, recovery
from editor.server.repeating import Repeating
from editor.signin.tidying import forget_expired_sign_ins
from editor.triggers.schedules.chore import fire_due
from editor.triggers.throttle import forget_old_tallies

SWEEP_SECONDS = 0.25
NOTIFY_SECONDS = 2
SCHEDULE_SECONDS = 1
PRUNE_SECONDS = 5
TIDY_SECONDS = 600


@contextmanager
def scheduling() -> Iterator[None]:
    presence, sweeper = Presence("scheduler"), recovery.Sweeper()

    def sweep() -> None:
        sweeper()
        presence.worked()

    chores = [
        Repeating("scheduler", SWEEP_SECONDS, sweep),
        Repeating("notifier", NOTIFY_SECONDS, notify),
        Repeating("caller", SWEEP_SECONDS, callbacks.send_due),
        Repeating("timetable", SCHEDULE_SECONDS, fire_due),
        _now_and_then("lister", RELIST_SECONDS, relist_blocking_toolsets),
        _now_and_then("pruner", PRUNE_SECONDS, prune_due),
        _now_and_then("tidier", TIDY_SECONDS, forget_old_tallies, forget_lost_processes, forget_expired_sign_ins),
        _now_and_then("file tidier", REVIEW_SECONDS, partial(unless_backing_up, delete_unused_files)),
    ]
    with presence.reporting():
        for chore in chores:
            chore.start()
        yield
        for chore in chores:
            chore.stop()


def _now_and_then(name: str, seconds: float, *works: Callable[[], None]) -> Repeating:
    """In between, its connection is back in the pool."""

    def work() -> None:
        with closing(connection):
            for each in works:
                each()

    return Repeating(name, seconds, work)
