"""When a call may leave: within its provider's limit, and not before a model has said to come back."""

import asyncio
import random
from contextlib import AbstractAsyncContextManager, nullcontext
from time import monotonic

from providers.models.failures import Failure
from providers.models.links import Route

FIRST_BACKOFF_SECONDS = 0.5
LONGEST_BACKOFF_SECONDS = 8
LONGEST_SHARED_PAUSE_SECONDS = 60


def backoff(failure: Failure, retries_so_far: int) -> float:
    """Spread out, so that calls that failed together do not come back together."""
    if failure.retry_after:
        return failure.retry_after + random.uniform(0, min(1.0, failure.retry_after / 4))
    return float(min(FIRST_BACKOFF_SECONDS * 2**retries_so_far, LONGEST_BACKOFF_SECONDS) * random.uniform(0.75, 1.25))


class Pacing:
    def __init__(self) -> None:
        self._slots: dict[tuple[str, int], asyncio.Semaphore] = {}
        self._paused_until: dict[tuple[str, str], float] = {}

    def slot(self, route: Route) -> AbstractAsyncContextManager[None]:
        if (limit := route.provider.max_concurrency) is None:
            return nullcontext()
        return self._slots.setdefault((route.model.provider, limit), asyncio.Semaphore(limit))

    def pause(self, route: Route, seconds: float) -> None:
        """One call's Retry-After holds for the other calls to that model too."""
        seconds = max(min(seconds, LONGEST_SHARED_PAUSE_SECONDS), self.pause_left(route))
        self._paused_until[route.model.provider, route.model.config.model] = monotonic() + seconds

    def pause_left(self, route: Route) -> float:
        return max(0.0, self._paused_until.get((route.model.provider, route.model.config.model), 0.0) - monotonic())
