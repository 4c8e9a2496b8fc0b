"""A worker that proves that it consumes: it sends itself a probe along the way that runs take, from broker to loop."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.conf import settings
from django.utils import timezone
from kombu.exceptions import KombuError

from editor.celery import app
from editor.operations.counting import counts
from editor.operations.models import REPORT_SECONDS
from editor.operations.observing import TAKEN
from editor.operations.presence import Presence
from editor.operations.totals import store_counts
from editor.operations.tracing import exporting_spans
from editor.runs.worker.runner import Runner
from editor.server.repeating import Repeating
from editor.server.worker import working

PROBE = "flowyard.probe"


class WorkerPresence(Presence):
    def __init__(self) -> None:
        super().__init__("worker")
        self.row.capacity = settings.RUNS_PER_WORKER
        self.runner: Runner | None = None
        self._taken = 0.0
        # In a queue of its own, or another worker would answer for it. Embedded, there is no other.
        self._queue = app.conf.task_default_queue if settings.EMBEDDED else f"probes.{self.row.id}"

    def listen(self) -> None:
        """Before Celery starts."""
        app.amqp.queues.select_add(self._queue)

        @app.task(name=PROBE)  # type: ignore[untyped-decorator]
        def hear() -> None:
            if self.runner:
                self.runner.loop.call_soon_threadsafe(self.worked)

    def probe(self) -> None:
        with suppress(KombuError, OSError):  # That it never arrives says it all.
            app.send_task(PROBE, queue=self._queue, ignore_result=True)

    def report(self) -> None:
        if (taken := counts.get(TAKEN, 0)) > self._taken:
            self._taken, self.row.took_run_at = taken, timezone.now()
            self.worked()
        self.row.runs = len(self.runner.runs) if self.runner else 0
        super().report()
        store_counts()


@contextmanager
def watched_worker() -> Iterator[Runner]:
    presence = WorkerPresence()
    presence.listen()
    with exporting_spans(), presence.reporting(), working() as runner:
        presence.runner = runner
        # On threads of their own, since a broker that hangs must hold up neither start-up nor the reports.
        threading.Thread(target=presence.probe, name="first probe", daemon=True).start()
        prober = Repeating("prober", REPORT_SECONDS, presence.probe)
        prober.start()
        yield runner
        prober.stop()
