"""Reading on in a journal. Those who follow one run from the same place share each reading, and its JSON."""

import asyncio
import json
from collections.abc import AsyncIterator
from dataclasses import dataclass
from functools import cached_property
from uuid import UUID

from editor.db.calls import in_database
from editor.runs.storage.reading import as_shown, read_events
from runtime.engine.state import ENDINGS, Event

EVENTS_PER_FRAME = 500
SECONDS_FOR_EACH_WATCHER = 0.001
"""A crowd gets fewer and larger frames, which leaves the process time for its other work."""


@dataclass(frozen=True)
class Frame:
    events: list[Event]

    @cached_property
    def text(self) -> str:
        return json.dumps({"events": self.events})


class _Reading:
    def __init__(self, run_id: UUID, after: int) -> None:
        self.sharers = 0
        """Those who are behind do not count, since they should not be kept waiting."""
        self.frame = asyncio.create_task(self._read(run_id, after))

    async def _read(self, run_id: UUID, after: int) -> Frame:
        """Nobody joins once it has begun, since it may miss the events that they were told of."""
        try:
            await asyncio.sleep(0)
            await asyncio.sleep(self.sharers * SECONDS_FOR_EACH_WATCHER)
        finally:
            del _gathering[run_id, after]
        return Frame(list(map(as_shown, await in_database(read_events, run_id.hex, after, EVENTS_PER_FRAME))))


_gathering: dict[tuple[UUID, int], _Reading] = {}


class JournalTail:
    def __init__(self, run_id: UUID, after: int) -> None:
        self._run_id = run_id
        self._after = after
        self.has_ended = False

    async def frames(self) -> AsyncIterator[Frame]:
        """The events that have come since the last time."""
        is_behind = False
        while not self.has_ended:
            if (place := (self._run_id, self._after)) not in _gathering:
                _gathering[place] = _Reading(*place)
            _gathering[place].sharers += not is_behind
            frame = await asyncio.shield(_gathering[place].frame)
            if events := frame.events:
                self._after, self.has_ended = events[-1]["seq"], events[-1]["type"] in ENDINGS
                yield frame
            if not (is_behind := len(events) == EVENTS_PER_FRAME):
                return
