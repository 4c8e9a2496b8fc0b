"""Following a run as it goes. Events are always read from the journal, so there are no gaps."""

import asyncio
import json
from collections.abc import AsyncIterator
from contextlib import suppress
from uuid import UUID

from channels.layers import get_channel_layer

from editor import live
from editor.database import in_database
from editor.runs.models import Run
from editor.runs.storage.reading import as_shown, read_events
from editor.runs.waiting import on_resting
from runtime.engine.driver import ENDINGS
from runtime.language.data import JsonObject

EVENTS_PER_FRAME = 500
LOOK_ANYWAY_SECONDS = 3


class JournalTail:
    def __init__(self, run_id: UUID, after: int) -> None:
        self._run_id = run_id
        self._after = after
        self.has_ended = False

    async def frames(self) -> AsyncIterator[JsonObject]:
        """The events that have come since the last time."""
        while not self.has_ended:
            events = await in_database(read_events, self._run_id.hex, self._after, EVENTS_PER_FRAME)
            if events:
                self._after, self.has_ended = events[-1]["seq"], events[-1]["type"] in ENDINGS
                yield {"events": list(map(as_shown, events))}
            if len(events) < EVENTS_PER_FRAME:
                return


async def follow(run_id: UUID, after: int) -> AsyncIterator[JsonObject]:
    """Frames of `events` and of `tokens` until the run's end, and an empty one whenever all has been quiet a while."""
    layer, group, tail = get_channel_layer(), live.run_group(run_id.hex), JournalTail(run_id, after)
    channel, news = await layer.new_channel(), asyncio.Queue[JsonObject]()

    async def relay() -> None:
        await layer.group_add(group, channel)
        try:
            while True:
                news.put_nowait(await layer.receive(channel))
        finally:
            await layer.group_discard(group, channel)

    relaying = asyncio.create_task(relay())
    message: JsonObject = {}
    try:
        with on_resting(run_id, news.put_nowait):
            while True:
                is_over = not message and not await in_database(Run.objects.filter(id=run_id, ended_at=None).exists)
                # Events first, so that a step's text never comes ahead of its start.
                if message.get("has_events", True):
                    async for frame in tail.frames():
                        yield frame
                if tail.has_ended or is_over:
                    return
                for tokens in json.loads(message.get("tokens", "[]")):
                    yield {"tokens": tokens}
                message = {}
                with suppress(TimeoutError):
                    message = await asyncio.wait_for(news.get(), LOOK_ANYWAY_SECONDS)
                if not message:
                    yield {}
    finally:
        relaying.cancel()


async def as_event_stream(frames: AsyncIterator[JsonObject]) -> AsyncIterator[bytes]:
    """Server-sent events. Each of the journal's has its `seq` as its id, so that a client resumes by itself."""
    async for frame in frames:
        if "tokens" in frame:
            yield f"event: tokens\ndata: {json.dumps(frame['tokens'])}\n\n".encode()
        else:
            events = (f"id: {event['seq']}\ndata: {json.dumps(event)}\n\n" for event in frame.get("events", ()))
            yield ("".join(events) or ":\n\n").encode()
