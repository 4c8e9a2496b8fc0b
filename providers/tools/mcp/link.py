"""The life of one connection. The SDK needs a single task to open and close it, so each gets a task of its own."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager
from contextvars import Context
from functools import cache
from importlib.metadata import version

from mcp import Client
from mcp.client.session import ClientSession
from mcp_types import Implementation

from providers.tools.mcp.failures import Delivery, cannot_connect
from providers.tools.mcp.transports import Wire
from runtime.errors import CallError

logger = logging.getLogger(__name__)

OPENING_SECONDS = 60
CLOSING_SECONDS = 10


@cache
def _flowyard() -> Implementation:
    return Implementation(name="Flowyard", version=version("flowyard"))


class Link:
    def __init__(self, owner: str, wire: Wire, prepare: Callable[[ClientSession], Awaitable[None]]) -> None:
        self._owner = owner
        self._wire = wire
        self._prepare = prepare
        self._opened: asyncio.Future[ClientSession | CallError] = asyncio.get_running_loop().create_future()
        self._unwanted = asyncio.Event()
        self._is_retired = False
        self._users = 0
        self._task = asyncio.create_task(self._live(), name=owner, context=Context())
        self._task.add_done_callback(lambda _: self._settle(CallError("tool", f"{owner} was closed.")))

    @property
    def is_open(self) -> bool:
        return not self._task.done()

    @property
    def is_usable(self) -> bool:
        """Noticing that the server has gone retires the link."""
        if self._wire.has_ended:
            self.retire()
        return self.is_open and not self._is_retired

    @asynccontextmanager
    async def use(self) -> AsyncIterator[ClientSession]:
        self._users += 1
        try:
            opened = await asyncio.shield(self._opened)
            if isinstance(opened, CallError):
                raise CallError(opened.code, opened.message)
            yield opened
        finally:
            self._users -= 1
            if self._is_retired:
                self.retire()

    def retire(self) -> None:
        self._is_retired = True
        if not self._users:
            self._unwanted.set()

    async def aclose(self) -> None:
        self._unwanted.set()
        if not self._opened.done():
            self._task.cancel()
        await asyncio.wait([self._task])

    async def _live(self) -> None:
        delivery = Delivery.watch()
        try:
            async with asyncio.timeout(OPENING_SECONDS) as deadline, self._client() as client:
                await self._prepare(client.session)
                deadline.reschedule(None)
                self._settle(client.session)
                await self._unwanted.wait()
                deadline.reschedule(asyncio.get_running_loop().time() + CLOSING_SECONDS)
        except Exception as error:
            logger.debug("%s ended with an error", self._owner, exc_info=True)
            printed = await self._wire.last_words()
            self._settle(cannot_connect(self._owner, self._wire.config, error, delivery, printed))

    def _client(self) -> Client:
        # A result that misses its schema is still the record of something done, so it is not turned into an error.
        return Client(self._wire.open(), cache=None, validate_tool_results=False, client_info=_flowyard())

    def _settle(self, outcome: ClientSession | CallError) -> None:
        if not self._opened.done():
            self._opened.set_result(outcome)
