"""The requests that Flowyard makes of an MCP server."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import cast

import mcp_types as types
from mcp.client.oauth import OAuthError
from mcp.client.session import ClientSession
from mcp.shared.exceptions import SessionNotFoundError
from pydantic_core import to_json

from providers.tools.mcp.failures import Delivery, request_failed
from providers.tools.mcp.link import Link
from providers.tools.mcp.listing import list_extras, list_tools
from providers.tools.mcp.oauth import explain
from providers.tools.mcp.results import to_resource, to_result
from providers.tools.mcp.source import SessionLost
from providers.tools.mcp.transports import Wire
from providers.tools.source import Extras, Resource, ToolError
from runtime.errors import CallError
from runtime.language.data import JsonObject
from runtime.ports import ToolInfo, ToolResult

IDEMPOTENCY_KEY = "flowyard/idempotencyKey"


class Session:
    def __init__(self, owner: str, wire: Wire) -> None:
        self._owner = owner
        self._unread_listing: list[ToolInfo] | None = None
        self.link = Link(owner, wire, self._prepare)

    async def tools(self) -> list[ToolInfo]:
        async with self._request("listing its tools") as client:
            listing, self._unread_listing = self._unread_listing, None
            return await list_tools(client) if listing is None else listing

    async def extras(self) -> Extras:
        async with self._request("listing its resources and prompts") as client:
            return await list_extras(client)

    async def call(self, tool: str, arguments: JsonObject, idempotency_key: str) -> ToolResult:
        _require_encodable(tool, arguments)
        meta = cast(types.RequestParamsMeta, {IDEMPOTENCY_KEY: idempotency_key})
        async with self._request(f"calling {tool}") as client:
            self._unread_listing = None
            # Not `Client.call_tool`, which sends again by itself in some cases.
            result = await client.call_tool(tool, arguments, meta=meta, allow_input_required=True)
        if not isinstance(result, types.CallToolResult):
            raise ToolError(f"{tool} asked for more input in mid-call, which Flowyard cannot give.")
        return to_result(tool, result)

    async def read(self, uri: str) -> Resource:
        async with self._request(f"reading {uri}") as client:
            return to_resource(uri, await client.read_resource(uri))

    async def _prepare(self, client: ClientSession) -> None:
        """The SDK learns from a listing which arguments it must repeat in headers."""
        self._unread_listing = await list_tools(client)

    @asynccontextmanager
    async def _request(self, doing: str) -> AsyncIterator[ClientSession]:
        async with self.link.use() as client:
            delivery = Delivery.watch()
            try:
                yield client
            except CallError:
                raise
            except SessionNotFoundError:
                self.link.retire()
                raise SessionLost("tool", f"{self._owner} keeps losing its session. Check its server.") from None
            except OAuthError as error:
                # Raised before a request leaves or after it was turned away, so nothing is in doubt.
                raise CallError("tool", explain(self._owner, error)) from None
            except Exception as error:
                # Some servers say 400 for a session that they have lost. That is too vague to send again on.
                if delivery.status == 400:
                    self.link.retire()
                raise request_failed(f"{self._owner} failed while {doing}", error, delivery) from error


def _require_encodable(tool: str, arguments: JsonObject) -> None:
    """Otherwise the SDK fails in its writer, which ends the session for every run that shares it."""
    try:
        to_json(arguments)
    except ValueError as error:
        raise ToolError(f"The arguments for {tool} cannot be sent as JSON: {error}") from None
