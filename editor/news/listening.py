"""Hearing what `live` publishes. A process subscribes to a group once, however many of its watchers listen."""

import asyncio
import logging
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager, suppress

from channels.layers import get_channel_layer

from runtime.language.data import JsonObject

logger = logging.getLogger(__name__)

PATIENCE_SECONDS = 1
# The in-memory layer forgets a group's members after a day.
RENEW_SECONDS = 3600
Listener = Callable[[JsonObject], None]


class _Relay:
    def __init__(self, group: str) -> None:
        self.listeners: list[Listener] = []
        self.is_subscribed = asyncio.Event()
        self.task = asyncio.create_task(self._keep_relaying(group))

    async def _keep_relaying(self, group: str) -> None:
        while True:
            try:
                await self._relay(group)
            except Exception as error:
                logger.warning("Live updates are down, so watchers wait a little longer: %s", error)
                await asyncio.sleep(PATIENCE_SECONDS)

    async def _relay(self, group: str) -> None:
        layer = get_channel_layer()
        channel = await layer.new_channel()
        try:
            await layer.group_add(group, channel)
            self.is_subscribed.set()
            with suppress(TimeoutError):
                async with asyncio.timeout(RENEW_SECONDS):
                    while message := await layer.receive(channel):
                        for listener in self.listeners:
                            listener(message)
        finally:
            with suppress(Exception):  # Raised here, it would take the place of a cancellation.
                await layer.group_discard(group, channel)


_relays: dict[str, _Relay] = {}


@asynccontextmanager
async def listening(group: str, listener: Listener) -> AsyncIterator[None]:
    """Goes ahead even while Redis is down, since every watcher also looks for itself."""
    relay = _relays[group] = _relays.get(group) or _Relay(group)
    relay.listeners.append(listener)
    try:
        with suppress(TimeoutError):
            await asyncio.wait_for(relay.is_subscribed.wait(), PATIENCE_SECONDS)
        yield
    finally:
        relay.listeners.remove(listener)
        if not relay.listeners:
            _relays.pop(group).task.cancel()
