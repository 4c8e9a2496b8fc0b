"""What run callbacks and inbox notifications share: claiming a message, posting it, and when to try again."""

import asyncio
from contextlib import aclosing
from datetime import datetime, timedelta
from typing import Any

from django.conf import settings
from django.utils import timezone

from providers.config.entries import Config
from providers.current import Current
from providers.http.client import GuardedHttp
from runtime.errors import CallError
from runtime.ports import HttpRequest

RETRY_SECONDS = (1, 5, 30, 300, 1800, 7200, 18_000, 36_000, 36_000)
PATIENCE_SECONDS = 10
CLAIM_SECONDS = 3 * PATIENCE_SECONDS
MOST_REPLY_BYTES = 1_000_000


def claim(row: Any) -> bool:
    """Moving its `due_at` on claims a row from other schedulers, and is the retry if this one dies."""
    later = timezone.now() + timedelta(seconds=CLAIM_SECONDS)
    return bool(type(row).objects.filter(pk=row.pk, due_at=row.due_at).update(due_at=later))


def next_try(earlier_failures: int) -> datetime | None:
    """None when it is time to give up."""
    pauses = RETRY_SECONDS[earlier_failures:]
    return timezone.now() + timedelta(seconds=pauses[0]) if pauses else None


async def post_all(requests: list[HttpRequest], noun: str) -> list[str | None]:
    """For each, why it was not delivered."""
    async with aclosing(GuardedHttp(Current(Config(), allowed=settings.ALLOWED_NETWORKS))) as http:
        return await asyncio.gather(*(_post(http, request, noun) for request in requests))


async def _post(http: GuardedHttp, request: HttpRequest, noun: str) -> str | None:
    """A redirect is not followed, since it may turn the POST into a GET."""
    first_hop = iter([True])
    try:
        async with asyncio.timeout(PATIENCE_SECONDS):
            await http.fetch(
                request, lambda _: next(first_hop, False), f"{noun}, which may not redirect", MOST_REPLY_BYTES
            )
    except CallError as error:
        return error.message[:500]
    except TimeoutError:
        return f"No answer came within {PATIENCE_SECONDS} seconds."
    return None
