"""Telling watchers that something has changed. Messages may be lost, so watchers also look for themselves."""

import asyncio
import logging

from channels.layers import get_channel_layer

from runtime.language.data import JsonObject

logger = logging.getLogger(__name__)

RESTING_RUNS = "runs.resting"
"""Hears of every run that ends or starts waiting. Each web process listens once, for all of its callers."""
MOST_UNSENT = 10_000
"""While Redis hangs, any more are dropped."""

_loop: asyncio.AbstractEventLoop | None = None
_sending: set[asyncio.Task[None]] = set()


def run_group(run_id: str) -> str:
    return f"run.{run_id}"


def inbox_group(workspace_id: int) -> str:
    return f"inbox.{workspace_id}"


def draft_group(uid: str) -> str:
    return f"draft.{uid}"


def publish_on(loop: asyncio.AbstractEventLoop) -> None:
    """The in-memory layer belongs to the web server's loop, so a process picks one loop for all of its messages."""
    global _loop
    _loop = loop


def publish(group: str, message: JsonObject) -> None:
    """From any thread, without waiting."""
    if _loop and not _loop.is_closed():
        _loop.call_soon_threadsafe(_start_sending, group, message)


def _start_sending(group: str, message: JsonObject) -> None:
    if len(_sending) >= MOST_UNSENT:
        return
    task = asyncio.create_task(_send(group, message))
    _sending.add(task)
    task.add_done_callback(_sending.discard)


async def _send(group: str, message: JsonObject) -> None:
    try:
        await get_channel_layer().group_send(group, message)
    except Exception as error:
        logger.warning("A live update was dropped: %s", error)
