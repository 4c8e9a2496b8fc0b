"""Telling a run that is stuck from one that is slow on a busy machine."""

import asyncio
import time
from contextlib import asynccontextmanager

STUCK_SECONDS = 180


class Patience:
    """A wait is given up only when no other has ended for a long time either."""

    def __init__(self):
        self._progress_at = time.monotonic()

    @asynccontextmanager
    async def lasting(self):
        """Raises `TimeoutError`."""
        loop, began = asyncio.get_running_loop(), time.monotonic()

        def look():
            nonlocal timer
            if (left := max(began, self._progress_at) + STUCK_SECONDS - time.monotonic()) > 0:
                timer = loop.call_later(left, look)
            else:
                timeout.reschedule(loop.time())

        async with asyncio.timeout(None) as timeout:
            timer = loop.call_later(STUCK_SECONDS, look)
            try:
                yield
            finally:
                timer.cancel()
        self._progress_at = time.monotonic()
