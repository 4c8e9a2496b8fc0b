"""Callers who wait for a run to end or to start waiting. They hold no thread and no connection."""

import asyncio
import json
import logging
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from uuid import UUID

from channels.layers import get_channel_layer

from editor import live
from editor.accounts.actors import Actor
from editor.database import in_database, sql
from editor.runs.lookups import find_run
from editor.runs.shapes import RunOut
from runtime.language.data import JsonObject

logger = logging.getLogger(__name__)

LOOK_ANYWAY_SECONDS = 1
LONGEST_WAIT_SECONDS = 600
Listener = Callable[[JsonObject], None]

_listeners: defaultdict[str, list[Listener]] = defaultdict(list)


async def relay_resting_runs() -> None:
    """Runs for as long as the web process does."""
    layer = get_channel_layer()
    while True:
        try:
            channel = await layer.new_channel()
            await layer.group_add(live.RESTING_RUNS, channel)
            # The in-memory layer forgets a group's members after a day.
            with suppress(TimeoutError):
                async with asyncio.timeout(3600):
                    while message := await layer.receive(channel):
                        for listener in _listeners.get(message["run"], ()):
                            listener(message)
            await layer.group_discard(live.RESTING_RUNS, channel)
        except Exception as error:
            logger.warning("Live updates are down, so callers wait a little longer: %s", error)
            await asyncio.sleep(LOOK_ANYWAY_SECONDS)


@contextmanager
def on_resting(run_id: UUID, listener: Listener) -> Iterator[None]:
    _listeners[run_id.hex].append(listener)
    try:
        yield
    finally:
        _listeners[run_id.hex].remove(listener)
        if not _listeners[run_id.hex]:
            del _listeners[run_id.hex]


async def at_rest(actor: Actor, run_id: UUID, seconds: float, first_look: Callable[[], Awaitable[RunOut]]) -> RunOut:
    """Listens from before `first_look`, so that a quick run cannot slip by."""
    loop, news = asyncio.get_running_loop(), asyncio.Queue[JsonObject]()
    give_up_at = loop.time() + min(seconds, LONGEST_WAIT_SECONDS)
    with on_resting(run_id, news.put_nowait):
        run = await first_look()
        while run.status in ("queued", "running") and (left := give_up_at - loop.time()) > 0:
            if run.id != run_id:  # An idempotency key led to an earlier run.
                return await at_rest(actor, run.id, left, partial(in_database, find_run, actor, run.id))
            timer = loop.call_later(min(left, LOOK_ANYWAY_SECONDS), news.put_nowait, {})
            message = await news.get()
            timer.cancel()
            if "ending" in message:
                return RunOut.model_validate(vars(run) | json.loads(message["ending"]))
            if message or loop.time() >= give_up_at or await in_database(_rests, run_id):
                run = await in_database(find_run, actor, run_id)
    return run


def _rests(run_id: UUID) -> bool:
    """Hundreds of callers may ask this every second."""
    working = "SELECT 1 FROM runs_run WHERE id = %s AND status IN ('queued', 'running')"
    return sql(working, run_id.hex).fetchone() is None
