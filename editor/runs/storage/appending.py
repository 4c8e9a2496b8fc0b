"""Most commits only add events. On PostgreSQL those are sent from the worker's loop, many runs' in one statement.

That saves two hops between threads for each step, and a busy worker syncs the disk once for all of its runs.
"""

import asyncio
from collections import deque
from functools import cache
from itertools import chain
from typing import TYPE_CHECKING, Any

from django.db import connection

from editor.runs.storage.commits import Append

if TYPE_CHECKING:
    from psycopg import AsyncCursor

MOST_AT_ONCE = 32


@cache
def _statement(count: int) -> str:
    rows = ", ".join(
        f"(${n}::int8, ${n + 1}::bytea, ${n + 2}::uuid, ${n + 3}, ${n + 4}::bool)" for n in range(1, count * 5, 5)
    )
    # The share lock orders each before or after a cancel, so no write starts once one was accepted.
    # A locked row is skipped, so that whoever holds one run's lock cannot hold up the rest.
    return f"""
        INSERT INTO runs_commit (run_id, seq, events)
        SELECT run.id, seq, events FROM (VALUES {rows}) AS batch (seq, events, id, owner, knows_of_cancel), LATERAL (
            SELECT id FROM runs_run
            WHERE id = batch.id AND owner = batch.owner AND (knows_of_cancel OR NOT cancel_requested)
            FOR SHARE SKIP LOCKED
        ) AS run
        ON CONFLICT DO NOTHING RETURNING replace(run_id::text, '-', '')
    """


class Appender:
    def __init__(self) -> None:
        self._waiting: deque[tuple[Append, asyncio.Future[bool]]] = deque()
        self._sending: asyncio.Task[None] | None = None
        self._cursor: AsyncCursor[Any] | None = None

    def append(self, append: Append) -> asyncio.Future[bool]:
        """True once it is on disk. With False, for whatever reason, `store_commit` must have the last word."""
        stored = asyncio.get_running_loop().create_future()
        self._waiting.append((append, stored))
        if self._sending is None or self._sending.done():
            self._sending = asyncio.create_task(self._send_waiting())
        return stored

    async def _send_waiting(self) -> None:
        while self._waiting:
            batch = [self._waiting.popleft() for _ in range(min(len(self._waiting), MOST_AT_ONCE))]
            appended = await self._send([append for append, _ in batch])
            for append, stored in batch:
                if not stored.cancelled():
                    stored.set_result(append.run_id in appended)

    async def _send(self, appends: list[Append]) -> set[str]:
        try:
            cursor = self._cursor = self._cursor or await _connect()
            await cursor.execute(_statement(len(appends)), tuple(chain(*appends)), prepare=True)
            return {run_id for (run_id,) in await cursor.fetchall()}
        except Exception:
            broken, self._cursor = self._cursor, None
            if broken:
                await broken.connection.close()
            return set()


async def _connect() -> "AsyncCursor[Any]":
    from psycopg import AsyncConnection, AsyncRawCursor

    parameters = connection.get_connection_params()
    parameters.update(cursor_factory=AsyncRawCursor, context=None)
    return (await AsyncConnection.connect(**parameters, autocommit=True)).cursor()
