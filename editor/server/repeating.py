import logging
import threading
from collections.abc import Callable

from django.db import InterfaceError, OperationalError

from editor.db.calls import reconnecting

logger = logging.getLogger(__name__)


class Repeating(threading.Thread):
    """Does something every so often on its own thread, and outlasts its failures."""

    def __init__(self, name: str, seconds: float, work: Callable[[], None]) -> None:
        super().__init__(name=name, daemon=True)
        self._seconds = seconds
        self._work = work
        self._stopping = threading.Event()

    def run(self) -> None:
        while not self._stopping.wait(self._seconds):
            try:
                with reconnecting():
                    self._work()
            except (OperationalError, InterfaceError) as error:
                logger.warning("The %s cannot use the database: %s", self.name, error)
            except Exception:
                logger.exception("The %s failed.", self.name)

    def stop(self) -> None:
        self._stopping.set()
