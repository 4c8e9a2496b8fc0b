import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from celery.worker import state as worker_state
from celery.worker.consumer import Consumer

from editor.celery import DRIVE_RUN, app
from editor.runs.worker.heartbeat import BEAT_SECONDS, beat
from editor.runs.worker.runner import Runner
from editor.server.repeating import Repeating

logger = logging.getLogger(__name__)

_EVERY_SECOND = {"interval_start": 1, "interval_step": 0, "interval_max": 1}


class PromptConsumer(Consumer):  # type: ignore[misc]
    def ensure_connected(self, broker: Any) -> Any:
        """Celery's own pauses grow to 30 s, for which the worker would stay idle after the broker is back."""

        def warn(error: Exception, _: float) -> None:
            logger.warning("The worker cannot reach the broker: %s", error)

        broker.ensure_connection(warn, callback=worker_state.maybe_shutdown, **_EVERY_SECOND)
        return super().ensure_connected(broker)


@contextmanager
def working() -> Iterator[Runner]:
    runner = Runner()
    runner.start()
    heartbeat = Repeating("heartbeat", BEAT_SECONDS, partial(beat, runner))
    heartbeat.start()

    @app.task(name=DRIVE_RUN)  # type: ignore[untyped-decorator]
    def drive(run_id: str) -> None:
        runner.take(run_id)

    # The task only hands over an id, so it runs on the consumer's own thread, which then stops taking more when full.
    celery = app.WorkController(
        consumer_cls=PromptConsumer,
        pool_cls="solo",
        concurrency=1,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    )
    threading.Thread(target=celery.start, name="celery", daemon=True).start()
    yield runner
    worker_state.should_stop = 0
    runner.stop()
    heartbeat.stop()
