"""`/mcp`: who may come in. The SDK is imported only for the first who does."""

import asyncio
from collections.abc import Awaitable, Callable
from importlib import import_module
from io import BytesIO
from types import ModuleType
from typing import Any, cast

from django.conf import settings
from django.core.exceptions import DisallowedHost
from django.core.handlers.asgi import ASGIHandler, ASGIRequest
from django.http import JsonResponse

from editor.accounts.authentication import ApiRequest, authenticate, bearer_token
from editor.db.calls import in_database
from editor.rest.problems import Refusal

Application = Callable[[Any, Any, Any], Awaitable[None]]

INVALID_REQUEST = -32600

_server: ModuleType | None = None


def with_mcp(django: ASGIHandler) -> Application:
    async def route(scope: Any, receive: Any, send: Any) -> None:
        if scope["path"] not in ("/mcp", "/mcp/"):
            return await django(scope, receive, send)
        request = cast(ApiRequest, ASGIRequest(scope | {"path": "/mcp"}, BytesIO()))
        try:
            await _admit(request)
        except Refusal as refusal:
            return await django.send_response(_as_response(refusal), send)
        await (await _loaded_server()).serve(scope | {"flowyard": request}, receive, send)

    return route


def _as_response(refusal: Refusal) -> JsonResponse:
    """A JSON-RPC error, since clients show the message of no other kind."""
    error = {"code": INVALID_REQUEST, "message": refusal.detail, "data": {"code": refusal.code}}
    headers = {401: {"WWW-Authenticate": "Bearer"}, 405: {"Allow": "POST"}}.get(refusal.status)
    return JsonResponse({"jsonrpc": "2.0", "id": None, "error": error}, status=refusal.status, headers=headers)


async def _admit(request: ApiRequest) -> None:
    _require_own_site(request)
    if request.method != "POST":
        detail = f"This is an MCP server, which takes POST. To connect a client, see {address_of(request)}/agents."
        raise Refusal(405, "method-not-allowed", detail)
    # Never a session: a page's cookies must not make an agent of whatever runs in the browser.
    if not bearer_token(request.headers.get("Authorization", "")):
        detail = f"Send the header `Authorization: Bearer TOKEN`. Make an agent token at {address_of(request)}/agents."
        raise Refusal(401, "unauthenticated", detail)
    await in_database(authenticate, request)


def _require_own_site(request: ApiRequest) -> None:
    """Against DNS rebinding. The SDK's own check does not know ALLOWED_HOSTS' patterns."""
    try:
        host = request.get_host()
    except DisallowedHost as error:
        raise Refusal(400, "bad-request", "The Host header is not in FLOWYARD_ALLOWED_HOSTS.") from error
    origin = request.headers.get("Origin")
    if origin and origin != settings.PUBLIC_URL and origin.partition("://")[2] != host:
        raise Refusal(403, "forbidden", "Pages of other sites may not call this MCP server.")


def address_of(request: ApiRequest) -> str:
    return settings.PUBLIC_URL or f"{request.scheme}://{request.get_host()}"


async def _loaded_server() -> Any:
    global _server
    # On a thread, since it takes most of a second and other requests are being served.
    _server = _server or await asyncio.to_thread(import_module, "editor.mcp.server")
    return _server
