"""Following a run as it goes. Events are always read from the journal, so there are no gaps."""

import asyncio
import json
from collections.abc import AsyncIterator
from contextlib import suppress
from uuid import UUID

from editor.db.calls import in_database
from editor.news import live
from editor.news.listening import listening
from editor.runs.models import Run
from editor.runs.tails import JournalTail
from editor.runs.waiting import on_resting
from runtime.language.data import JsonObject

LOOK_ANYWAY_SECONDS = 3


async def follow(run_id: UUID, after: int) -> AsyncIterator[JsonObject]:
    """Frames of `events` and of `tokens` until the run's end, and an empty one whenever all has been quiet a while."""
    tail, news = JournalTail(run_id, after), asyncio.Queue[JsonObject]()
    message: JsonObject = {}
    async with listening(live.run_group(run_id.hex), news.put_nowait):
        with on_resting(run_id, news.put_nowait):
            while True:
                is_over = not message and not await in_database(Run.objects.filter(id=run_id, ended_at=None).exists)
                # Events first, so that a step's text never comes ahead of its start.
                if message.get("has_events", True):
                    async for frame in tail.frames():
                        yield {"events": frame.events}
                if tail.has_ended or is_over:
                    return
                for tokens in json.loads(message.get("tokens", "[]")):
                    yield {"tokens": tokens}
                message = {}
                with suppress(TimeoutError):
                    message = await asyncio.wait_for(news.get(), LOOK_ANYWAY_SECONDS)
                if not message:
                    yield {}


async def as_event_stream(frames: AsyncIterator[JsonObject]) -> AsyncIterator[bytes]:
    """Server-sent events. Each of the journal's has its `seq` as its id, so that a client resumes by itself."""
    async for frame in frames:
        if "tokens" in frame:
            yield f"event: tokens\ndata: {json.dumps(frame['tokens'])}\n\n".encode()
        else:
            events = (f"id: {event['seq']}\ndata: {json.dumps(event)}\n\n" for event in frame.get("events", ()))
            yield ("".join(events) or ":\n\n").encode()
