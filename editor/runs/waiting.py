"""Callers who wait for a run to end or to start waiting. They hold no thread and no connection."""

import asyncio
import json
from collections import defaultdict
from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from functools import partial
from uuid import UUID

from editor.accounts.actors import Actor
from editor.db.calls import in_database, sql
from editor.news import live
from editor.news.listening import Listener, listening
from editor.runs.lookups import find_run
from editor.runs.shapes import RunOut
from runtime.language.data import JsonObject

LOOK_ANYWAY_SECONDS = 1
LONGEST_WAIT_SECONDS = 600

_listeners: defaultdict[str, list[Listener]] = defaultdict(list)


async def relay_resting_runs() -> None:
    """Runs for as long as the web process does."""

    def pass_on(message: JsonObject) -> None:
        for listener in _listeners.get(message["run"], ()):
            listener(message)

    async with listening(live.RESTING_RUNS, pass_on):
        await asyncio.Event().wait()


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
