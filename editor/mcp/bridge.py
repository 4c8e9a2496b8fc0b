"""An MCP server on standard input and output that hands each request to `/mcp`. It needs no Django."""

from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import Any, TypeVar
from uuid import uuid4

import httpx2
import mcp_types as types
from mcp import Client, MCPError
from mcp.client.streamable_http import streamable_http_client
from mcp.server import Server
from mcp.server.stdio import stdio_server
from mcp_types.version import LATEST_MODERN_VERSION, MODERN_PROTOCOL_VERSIONS

from editor.mcp.protocol import Context, introduction, opens_links, wants_progress

T = TypeVar("T")

_ONLY_LINKS = types.ElicitationCapability(url=types.UrlElicitationCapability())


class Bridge:
    """It keeps no connection to the server, which may therefore restart."""

    def __init__(self, url: str, http: httpx2.AsyncClient) -> None:
        self._url = url
        self._http = http

    async def serve(self) -> None:
        server: Server[Any] = Server(
            **introduction(),
            on_list_tools=partial(self._list, Client.list_tools),
            on_list_prompts=partial(self._list, Client.list_prompts),
            on_get_prompt=lambda _, params: self._ask(lambda client: client.get_prompt(params.name, params.arguments)),
            on_call_tool=self._call_tool,
            on_list_resources=partial(self._list, Client.list_resources),
            on_list_resource_templates=partial(self._list, Client.list_resource_templates),
            on_read_resource=lambda _, params: self._ask(lambda client: client.read_resource(params.uri)),
        )
        async with stdio_server() as (incoming, outgoing):
            await server.run(incoming, outgoing, server.create_initialization_options())

    async def _list(self, listing: Callable[..., Awaitable[T]], _: Context, params: Any) -> T:
        return await self._ask(partial(listing, cursor=params.cursor if params else None))

    async def _call_tool(self, context: Context, params: types.CallToolRequestParams) -> Any:
        async def open_link(_: object, asked: Any) -> types.ElicitResult:
            with suppress(MCPError):
                return await context.session.elicit_url(asked.message, asked.url, uuid4().hex, context.request_id)
            return types.ElicitResult(action="cancel")  # The caller must still be told of the run.

        reports = 0

        async def report(progress: float, total: float | None, message: str | None) -> None:
            nonlocal reports
            reports += 1  # The server counts afresh in each round, and progress may only rise.
            await context.session.report_progress(reports, message=message)

        async def call(client: Client) -> Any:
            given: Any = {
                "arguments": params.arguments,
                "progress_callback": report if wants_progress(context) else None,
            }
            if context.protocol_version not in MODERN_PROTOCOL_VERSIONS:
                return await client.call_tool(params.name, **given)
            # This caller answers a link by calling again, as the bridge does for an older one.
            given |= {"input_responses": params.input_responses, "request_state": params.request_state}
            return await client.session.call_tool(params.name, **given, allow_input_required=True)

        return await self._ask(call, elicitation_callback=open_link if opens_links(context) else None)

    async def _ask(self, question: Callable[[Client], Awaitable[T]], **options: Any) -> T:
        transport = streamable_http_client(f"{self._url}/mcp", http_client=self._http)
        options |= {"cache": None, "validate_tool_results": False, "elicitation_capabilities": _ONLY_LINKS}
        try:
            async with Client(transport, mode=LATEST_MODERN_VERSION, **options) as client:
                return await question(client)
        except* (MCPError, httpx2.HTTPError) as errors:
            failure = _first(errors)
        if isinstance(failure, MCPError) and failure.code != types.CONNECTION_CLOSED:
            raise failure
        detail = f"No answer from Flowyard at {self._url}. Before you repeat a start, look for it with `run` list."
        raise MCPError(types.INTERNAL_ERROR, detail) from failure


def _first(error: BaseException) -> BaseException:
    return _first(error.exceptions[0]) if isinstance(error, BaseExceptionGroup) else error
