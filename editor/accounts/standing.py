"""Whether someone who was let in still has their access, for sockets, streams and long waits.

It is read again from the database, so it holds whichever process took the access away, and however.
"""

import time
from collections.abc import AsyncIterator
from importlib import import_module
from typing import TypeVar

from django.conf import settings
from django.contrib.auth import get_user
from django.http import HttpRequest

from editor.accounts.actors import Actor
from editor.accounts.authentication import actor_for_member, bearer_token, token_owner
from editor.db.calls import in_database
from editor.rest.problems import Refusal

RECHECK_SECONDS = 2.0

T = TypeVar("T")


class Standing:
    def __init__(self, actor: Actor, token: str | None, session_key: str | None) -> None:
        self._actor = actor
        self._latest: Actor | None = actor
        self._token = token
        self._session_key = session_key
        self._checked_at = time.monotonic()

    @classmethod
    def of(cls, request: HttpRequest, actor: Actor) -> "Standing":
        if actor.token_id:
            return cls(actor, bearer_token(request.META["HTTP_AUTHORIZATION"]), None)
        return cls(actor, None, request.COOKIES.get(settings.SESSION_COOKIE_NAME))

    async def is_unchanged(self) -> bool:
        """As it was at most `RECHECK_SECONDS` ago, so a quick call costs no query."""
        return await self._recent() == self._actor

    async def require_access(self) -> None:
        if await self._recent() is None:
            raise Refusal(401, "access-ended", "Your access ended while this call was waiting.")

    async def while_unchanged(self, stream: AsyncIterator[T]) -> AsyncIterator[T]:
        try:
            async for chunk in stream:
                if not await self.is_unchanged():
                    return
                yield chunk
        finally:
            await stream.aclose()  # type: ignore[attr-defined]

    async def _recent(self) -> Actor | None:
        if (now := time.monotonic()) - self._checked_at >= RECHECK_SECONDS:
            self._latest, self._checked_at = await in_database(self._read), now
        return self._latest

    def _read(self) -> Actor | None:
        if self._token:
            return token_owner(self._token)
        request = HttpRequest()
        request.session = import_module(settings.SESSION_ENGINE).SessionStore(self._session_key)
        is_signed_in = get_user(request).pk == self._actor.user_id
        return actor_for_member(self._actor.workspace_id, self._actor.user_id) if is_signed_in else None
