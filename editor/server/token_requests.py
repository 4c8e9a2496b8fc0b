"""A short way through Django for API calls that carry a token.

Such a call has no use for sessions, CSRF or messages, and under ASGI each of those middlewares costs two hops between
threads, on a thread that is started for the request and kept for as long as it waits.
"""

import asyncio
from typing import Any

from django.core.exceptions import RequestAborted
from django.core.handlers.asgi import ASGIHandler
from django.core.handlers.exception import response_for_exception
from django.http import HttpResponse
from django.urls import Resolver404, ResolverMatch, get_resolver

from editor.db.calls import in_database


class Handler(ASGIHandler):
    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        match = _async_api_view(scope)
        if match is None:
            return await super().__call__(scope, receive, send)
        try:
            body = await self.read_body(receive)
        except RequestAborted:
            return None
        with body:
            request, response = self.create_request(scope, body)
            if request:
                try:
                    response = await match.func(request, **match.kwargs)
                except Exception as error:
                    response = await in_database(response_for_exception, request, error)
        assert isinstance(response, HttpResponse)
        response["X-Content-Type-Options"] = "nosniff"
        response["Content-Length"] = len(response.content)
        return await self.send_response(response, send)


def _async_api_view(scope: dict[str, Any]) -> ResolverMatch | None:
    has_token = any(name == b"authorization" and value[:7].lower() == b"bearer " for name, value in scope["headers"])
    # A stream needs Django's watch for the client's going away.
    wants_stream = any(name == b"accept" and b"text/event-stream" in value for name, value in scope["headers"])
    if wants_stream or not (has_token and scope["path"].startswith("/api/v1/")):
        return None
    try:
        match = get_resolver().resolve(scope["path"])
    except Resolver404:
        return None
    return match if asyncio.iscoroutinefunction(match.func) else None
