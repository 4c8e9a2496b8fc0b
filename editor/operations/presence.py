"""A worker or scheduler says every few seconds that it is there, and when it last did its job."""

import os
import socket
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import timedelta
from importlib.metadata import version
from uuid import uuid4

from django.conf import settings
from django.db import DatabaseError, connection
from django.utils import timezone

from editor.operations.models import REPORT_SECONDS, Process
from editor.server.repeating import Repeating

LOOK_SECONDS = 0.25
FORGET_AFTER = timedelta(hours=1)


class Presence:
    def __init__(self, role: str) -> None:
        where = {"host": socket.gethostname(), "pid": os.getpid(), "version": version("flowyard")}
        self.row = Process(id=uuid4(), role=role, started_at=timezone.now(), **where)
        self._due = 0.0

    def worked(self) -> None:
        is_first, self.row.worked_at = self.row.worked_at is None, timezone.now()
        if is_first:
            self._due = 0  # Readiness waits for this.

    def report(self) -> None:
        self.row.seen_at = timezone.now()
        self.row.save()

    def _report_if_due(self) -> None:
        if time.monotonic() >= self._due:
            self._due = time.monotonic() + REPORT_SECONDS
            with closing(connection):  # Back to the pool, which the threads that drive runs need more.
                self.report()

    @contextmanager
    def reporting(self) -> Iterator[None]:
        if settings.EMBEDDED:
            Process.objects.filter(role=self.row.role).delete()  # Any other was this server's last life.
        reporter = Repeating(f"{self.row.role}'s reporter", LOOK_SECONDS, self._report_if_due)
        reporter.start()
        yield
        reporter.stop()
        reporter.join()
        with suppress(DatabaseError):  # The row then shows as lost.
            self.report()
            self.row.delete()


def forget_lost_processes() -> None:
    Process.objects.filter(seen_at__lt=timezone.now() - FORGET_AFTER).delete()
