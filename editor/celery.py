"""The Celery app. Its messages are only nudges: the database says what there is to do."""

import logging
import time

from celery import Celery
from django.conf import settings
from kombu.exceptions import KombuError

logger = logging.getLogger(__name__)

DRIVE_RUN = "flowyard.drive"
LONGEST_SHUNNING_SECONDS = 5
# Leases and the scheduler bring back lost work, so Redis need not keep track of what was delivered.
_REDIS_OPTIONS = {"socket_connect_timeout": 2, "socket_timeout": 2, "ack_emulation": False}

app = Celery("flowyard", set_as_current=False, fixups=[])
app.conf.update(
    broker_url="memory://localhost" if settings.EMBEDDED else settings.REDIS_URL,
    broker_transport_options={"polling_interval": 0.005} if settings.EMBEDDED else _REDIS_OPTIONS,
    broker_connection_retry_on_startup=True,
    broker_connection_max_retries=None,
    task_default_queue="runs",
    task_ignore_result=True,
    task_publish_retry=False,
    worker_enable_remote_control=False,
    worker_hijack_root_logger=False,
)
app.set_default()
_shunned_until = 0.0


def nudge(run_id: str) -> None:
    """Asks some worker to look at a run. If the message is lost, the scheduler sends another."""
    global _shunned_until
    if (began := time.monotonic()) < _shunned_until:
        return
    try:
        app.send_task(DRIVE_RUN, (run_id,), ignore_result=True)
    except (KombuError, OSError) as error:
        # A broker that hangs would otherwise hold up every request, each for as long as this one.
        _shunned_until = time.monotonic() + min(2 * (time.monotonic() - began), LONGEST_SHUNNING_SECONDS)
        logger.warning("The broker took no message (%s). The scheduler will queue the run again.", error)
