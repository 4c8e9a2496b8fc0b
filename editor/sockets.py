"""What Flowyard's websockets share: who may listen, and sending on news or, as news can be lost, every so often."""

import asyncio
from contextlib import ExitStack, suppress
from typing import Any
from urllib.parse import urlsplit

from channels.generic.websocket import AsyncJsonWebsocketConsumer
from django.conf import settings

from editor.accounts.actors import Actor
from editor.accounts.authentication import actor_for_token, actor_for_user, bearer_token
from editor.database import in_database

LOOK_ANYWAY_SECONDS = 3


class WatchingConsumer(AsyncJsonWebsocketConsumer):  # type: ignore[misc]
    actor: Actor

    async def group_to_watch(self) -> str | None:
        """None if the actor may not watch this, or there is no such thing."""
        return None

    async def send_news(self) -> None:
        raise NotImplementedError

    async def __call__(self, *args: Any) -> None:
        self.news = asyncio.Event()
        with ExitStack() as self.cleanup:
            await super().__call__(*args)

    async def connect(self) -> None:
        if actor := await in_database(_actor_of, self.scope):
            self.actor = actor
        if not actor or not (group := await self.group_to_watch()):
            await self.close()
            return
        await self.channel_layer.group_add(group, self.channel_name)
        self.groups = [group]
        await self.accept()
        self.cleanup.callback(asyncio.create_task(self._watch()).cancel)

    async def _watch(self) -> None:
        try:
            while True:
                self.news.clear()
                await self.send_news()
                with suppress(TimeoutError):
                    await asyncio.wait_for(self.news.wait(), LOOK_ANYWAY_SECONDS)
        except Exception:
            await self.close()  # The browser reconnects and catches up.
            raise

    async def receive(self, *_: Any, **__: Any) -> None:
        """Watchers have nothing to say."""


def _actor_of(scope: dict[str, Any]) -> Actor | None:
    headers = {name.decode(): value.decode("latin-1") for name, value in scope["headers"]}
    if token := bearer_token(headers.get("authorization", "")):
        return actor_for_token(token)
    # A browser sends its cookies along from any site, so only Flowyard's own pages may use them.
    origin = headers.get("origin")
    is_own_page = origin is None or origin == settings.PUBLIC_URL or urlsplit(origin).netloc == headers.get("host")
    return actor_for_user(scope["user"]) if is_own_page else None
