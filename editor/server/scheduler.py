from collections.abc import Iterator
from contextlib import contextmanager

from editor.inbox.mailing import mail_notices
from editor.runs import recovery
from editor.server.repeating import Repeating

SWEEP_SECONDS = 0.25
MAIL_SECONDS = 2


@contextmanager
def scheduling() -> Iterator[None]:
    chores = [Repeating("scheduler", SWEEP_SECONDS, recovery.sweep), Repeating("mailer", MAIL_SECONDS, mail_notices)]
    for chore in chores:
        chore.start()
    yield
    for chore in chores:
        chore.stop()
