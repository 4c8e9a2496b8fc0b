"""The request rate of each token, session and webhook. Each process counts in its memory, so this costs no query."""

import json
import math
import time
from collections import Counter
from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.http.cookie import parse_cookie

from editor.accounts.authentication import bearer_token
from editor.rest.problems import Refusal

REQUESTS_A_MINUTE = 300_000
_WINDOW_SECONDS = 60


class RateLimited:
    """Wraps an ASGI application. A caller is not looked up, so a refusal reaches no thread and no database."""

    def __init__(self, application: Any, most: int, clock: Callable[[], float] = time.monotonic) -> None:
        self._application, self._most, self._clock = application, most, clock
        self._counts: Counter[int] = Counter()
        self._ends_at = -math.inf

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        caller = _credential(scope)
        if not (caller and (seconds := self._seconds_to_wait(caller))):
            await self._application(scope, receive, send)
        elif scope["type"] == "websocket":
            await receive()
            await send({"type": "websocket.close"})
        else:
            await self._refuse(send, seconds)

    def _seconds_to_wait(self, caller: str) -> int:
        if (now := self._clock()) >= self._ends_at:
            self._counts.clear()
            self._ends_at = now + _WINDOW_SECONDS
        key = hash(caller)  # Anyone can send a long header, and none is worth keeping.
        self._counts[key] += 1
        return math.ceil(self._ends_at - now) if self._counts[key] > self._most else 0

    async def _refuse(self, send: Any, seconds: int) -> None:
        detail = f"A token, session or webhook is good for {self._most:,} requests a minute. Try again in {seconds} s."
        headers = [(b"content-type", b"application/problem+json"), (b"retry-after", b"%d" % seconds)]
        body = json.dumps(Refusal(429, "rate-limited", detail).as_json()).encode()
        await send({"type": "http.response.start", "status": 429, "headers": headers})
        await send({"type": "http.response.body", "body": body})


def _credential(scope: Any) -> str | None:
    if scope["path"].startswith("/webhook/"):
        return str(scope["path"])  # It holds the key.
    headers = dict(scope["headers"])
    if token := bearer_token(headers.get(b"authorization", b"").decode("latin-1")):
        return token
    if scope["path"].startswith(settings.STATIC_URL):
        return None
    return parse_cookie(headers.get(b"cookie", b"").decode("latin-1")).get(settings.SESSION_COOKIE_NAME)
