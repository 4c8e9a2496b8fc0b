import json
from urllib.parse import parse_qs

from editor.db.calls import in_database
from editor.news import live
from editor.news.sockets import WatchingConsumer
from editor.runs.lookups import can_see
from editor.runs.tails import JournalTail
from editor.runs.waiting import on_resting
from runtime.language.data import JsonObject


class RunConsumer(WatchingConsumer):
    """Sends the journal from `after`, then live."""

    async def group_to_watch(self) -> str | None:
        self._run_id = self.scope["url_route"]["kwargs"]["run_id"]
        after = parse_qs(self.scope["query_string"].decode("latin-1")).get("after", ["0"])[0]
        if not (after.isdecimal() and len(after) < 18 and await in_database(can_see, self.actor, self._run_id)):
            return None
        self._tail, self._tokens = JournalTail(self._run_id, int(after)), list[JsonObject]()
        self.cleanup.enter_context(on_resting(self._run_id, lambda _: self.news.set()))
        return live.run_group(self._run_id.hex)

    def hear(self, message: JsonObject) -> None:
        self._tokens += json.loads(message["tokens"])
        super().hear(message)

    async def send_news(self) -> None:
        streamed, self._tokens = self._tokens, []
        # Events first, so that a step's text never comes ahead of its start.
        async for frame in self._tail.frames():
            await self.send(frame.text)
        for tokens in streamed:
            await self.send_json({"tokens": tokens})
