"""What the views share that people and programs reach from outside the API."""

from collections.abc import Awaitable, Callable, Coroutine
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponseBase

from editor import environment
from editor.rest.problems import Refusal

View = Callable[..., Coroutine[Any, Any, HttpResponseBase]]


def answering_refusals(view: Callable[..., Awaitable[HttpResponseBase]]) -> View:
    @wraps(view)
    async def answer(request: HttpRequest, **parameters: Any) -> HttpResponseBase:
        try:
            return await view(request, **parameters)
        except Refusal as refusal:
            return refusal.as_response()

    return answer


def address_of(request: HttpRequest) -> str:
    """Each proxy appends the address that it saw to X-Forwarded-For. What comes before those is the caller's word."""
    forwarded = request.headers.get("X-Forwarded-For", "").replace(",", " ").split()
    seen = [*forwarded, str(request.META.get("REMOTE_ADDR", ""))]
    return seen[max(0, len(seen) - 1 - environment.proxy_count())]
