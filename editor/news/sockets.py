"""What Flowyard's websockets share: who may listen, and sending on news or, as news can be lost, every so often."""

import asyncio
from contextlib import AsyncExitStack, suppress
from typing import Any
from urllib.parse import parse_qs, urlsplit

from channels.generic.websocket import AsyncJsonWebsocketConsumer
from django.conf import settings

from editor.accounts import standing
from editor.accounts.actors import Actor
from editor.accounts.authentication import actor_for_token, actor_for_user, bearer_token
from editor.accounts.choosing import COOKIE
from editor.db.calls import in_database
from editor.news.listening import listening
from runtime.language.data import JsonObject

LOOK_ANYWAY_SECONDS = 3
ACCESS_CHANGED = 4403
"""The code with which a socket is closed once its listener's access has changed or ended."""


class WatchingConsumer(AsyncJsonWebsocketConsumer):  # type: ignore[misc]
    actor: Actor
    channel_layer_alias = None
    """A consumer needs no channel of its own: see `listening`."""

    async def group_to_watch(self) -> str | None:
        """None if the actor may not watch this, or there is no such thing."""
        return None

    def hear(self, message: JsonObject) -> None:
        self.news.set()

    async def send_news(self) -> None:
        raise NotImplementedError

    async def __call__(self, *args: Any) -> None:
        self.news = asyncio.Event()
        async with AsyncExitStack() as self.cleanup:
            await super().__call__(*args)

    async def connect(self) -> None:
        if actor := await in_database(_actor_of, self.scope):
            self.actor = actor
        if not actor or not (group := await self.group_to_watch()):
            await self.close()
            return
        await self.cleanup.enter_async_context(listening(group, self.hear))
        await self.accept()
        self.cleanup.callback(asyncio.create_task(self._watch()).cancel)
        self.cleanup.callback(asyncio.create_task(self._guard()).cancel)

    async def _guard(self) -> None:
        session_key = self.scope["cookies"].get(settings.SESSION_COOKIE_NAME)
        held = standing.Standing(self.actor, _token_of(self.scope), session_key)
        try:
            while await held.is_unchanged():  # noqa: ASYNC110 (the database tells nobody)
                await asyncio.sleep(standing.RECHECK_SECONDS)
        except Exception:
            await self.close()
            raise
        await self.close(ACCESS_CHANGED)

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


def _header(scope: dict[str, Any], name: bytes) -> str | None:
    return next((value.decode("latin-1") for key, value in scope["headers"] if key == name), None)


def _token_of(scope: dict[str, Any]) -> str | None:
    return bearer_token(_header(scope, b"authorization") or "")


def _actor_of(scope: dict[str, Any]) -> Actor | None:
    if token := _token_of(scope):
        return actor_for_token(token)
    # A browser sends its cookies along from any site, so only Flowyard's own pages may use them.
    origin = _header(scope, b"origin")
    if origin not in (None, settings.PUBLIC_URL) and urlsplit(origin).netloc != _header(scope, b"host"):
        return None
    named = parse_qs(scope["query_string"].decode("latin-1")).get("workspace", [None])[0]
    return actor_for_user(scope["user"], named=named, preferred=scope["cookies"].get(COOKIE))
