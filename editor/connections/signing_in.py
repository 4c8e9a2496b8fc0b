"""Connects an MCP toolset through OAuth, from the admin site."""

import asyncio
from typing import TYPE_CHECKING, Any
from urllib.parse import parse_qs, urlsplit

from django.conf import settings
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect

from editor.audit.log import record
from editor.connections.listing import UNREADABLE, refresh_tool_lists
from editor.connections.models import Toolset
from editor.connections.sealing import UnreadableSecret
from providers.config.toolsets import McpHttp
from runtime.errors import CallError

if TYPE_CHECKING:
    from providers.tools.mcp.oauth import OAuth

CALLBACK = "oauth/{issuer_hash}/callback"
_STARTED = "oauth_started"
_MOST_STARTED = 5


def needs_a_person(row: Toolset) -> bool:
    provider = row.sealed_entry.provider
    return isinstance(provider, McpHttp) and provider.oauth is not None and provider.oauth.grant == "authorization-code"


def sign_in_state(row: Toolset) -> str:
    """`not_authorized`, `authorized` or `expired`."""
    try:
        return asyncio.run(_oauth(row).status()).state
    except CallError:
        return "not_authorized"


def start(request: Any, row: Toolset) -> str:
    """Where to send the browser."""
    base = settings.PUBLIC_URL or request.build_absolute_uri("/").rstrip("/")
    url = asyncio.run(_oauth(row).start(f"{base}/{CALLBACK}", request.session.session_key))
    started = [*request.session.get(_STARTED, ()), (parse_qs(urlsplit(url).query)["state"][0], row.pk)]
    request.session[_STARTED] = started[-_MOST_STARTED:]
    return url


def disconnect(row: Toolset) -> None:
    asyncio.run(_oauth(row).disconnect())


def callback(request: Any, issuer_hash: str) -> HttpResponse:
    pk = dict(request.session.get(_STARTED, ())).get(request.GET.get("state"), 0)
    row = Toolset.objects.visible_to(request.actor).filter(pk=pk).first()
    if row is None or not needs_a_person(row):
        messages.error(request, "That sign-in was not started in this browser, or is too old. Press Connect again.")
        return redirect("admin:connections_toolset_changelist")
    try:
        asyncio.run(_oauth(row).finish(request.build_absolute_uri(), request.session.session_key))
    except CallError as error:
        messages.error(request, error.message)
    else:
        record(request.actor, "toolset.connected", row.name)
        if not refresh_tool_lists(row.workspace_id, [row.name]):
            messages.success(request, f'"{row}" is connected. Its tools ask for consent until you allow them.')
            return redirect("admin:connections_toolset_tools", row.name)
    return redirect("admin:connections_toolset_change", row.pk)


def _oauth(row: Toolset) -> "OAuth":
    from editor.connections.opening import hosting_for
    from providers.tools.mcp.oauth import OAuth

    try:
        return OAuth(row.name, row.entry.provider, hosting_for(row.workspace_id), settings.ALLOWED_NETWORKS)
    except UnreadableSecret:
        raise CallError("tool", UNREADABLE) from None
