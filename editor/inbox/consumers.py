import asyncio

from editor.db.calls import in_database
from editor.inbox.lookups import count_open
from editor.news import live
from editor.news.sockets import WatchingConsumer
from runtime.language.data import JsonObject

BETWEEN_FRAMES_SECONDS = 0.2
"""Each frame makes a browser read its lists again, so a burst of changes shares one."""


class InboxConsumer(WatchingConsumer):
    """Sends `{"open": COUNT}` on connecting and whenever the inbox has changed."""

    _sent: int | None = None

    async def group_to_watch(self) -> str:
        return live.inbox_group(self.actor.workspace_id)

    def hear(self, message: JsonObject) -> None:
        self._sent = None
        super().hear(message)

    async def send_news(self) -> None:
        count = await in_database(count_open, self.actor)
        if count != self._sent:
            self._sent = count
            await self.send_json({"open": count})
            await asyncio.sleep(BETWEEN_FRAMES_SECONDS)
