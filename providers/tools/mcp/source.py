"""An MCP server as a toolset. Runs that send the same headers share a session, which is opened again when lost."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, TypeVar

from providers.config.environment import resolved
from providers.config.toolsets import McpHttp, McpStdio
from providers.current import Current
from providers.lazy import preload
from providers.tools.headers import context_headers
from providers.tools.hosting import Hosting
from providers.tools.source import Extras, Resource, Source
from runtime.errors import CallError
from runtime.language.data import JsonObject
from runtime.ports import ToolContext, ToolInfo, ToolResult

if TYPE_CHECKING:
    import httpx2

    from providers.tools.mcp.session import Session

MOST_SESSIONS = 100

T = TypeVar("T")
RunHeaders = tuple[tuple[str, str], ...]


class SessionLost(CallError):
    """The server turned a request away because it no longer knows the session."""


class McpSource(Source):
    def __init__(self, name: str, config: McpHttp | McpStdio, current: Current, hosting: Hosting) -> None:
        super().__init__(name)
        self._name = name
        self._config = config
        self._current = current
        self._hosting = hosting
        self._latest: dict[RunHeaders, Session] = {}
        """In the order of their last use."""
        self._sessions: list[Session] = []
        self._auth: httpx2.Auth | None = None
        self._is_retired = False

    async def tools(self) -> list[ToolInfo]:
        return await self._with_session((), lambda session: session.tools())

    async def extras(self) -> Extras:
        return await self._with_session((), lambda session: session.extras())

    async def call(self, tool: str, arguments: JsonObject, caller: ToolContext) -> ToolResult:
        headers = self._headers_for(caller.context)
        return await self._with_session(headers, lambda session: session.call(tool, arguments, caller.idempotency_key))

    async def read(self, uri: str, context: JsonObject | None = None) -> Resource:
        return await self._with_session(self._headers_for(context or {}), lambda session: session.read(uri))

    def retire(self) -> None:
        self._is_retired = True
        for session in self._sessions:
            session.link.retire()

    async def aclose(self) -> None:
        self.retire()
        await asyncio.gather(*(session.link.aclose() for session in self._sessions))

    @property
    def is_open(self) -> bool:
        return any(session.link.is_open for session in self._sessions)

    def _headers_for(self, context: JsonObject) -> RunHeaders:
        keys = self._config.context_headers if isinstance(self._config, McpHttp) else {}
        return tuple(context_headers(self.owner, keys, context).items())

    async def _with_session(self, headers: RunHeaders, request: Callable[["Session"], Awaitable[T]]) -> T:
        await preload("providers.tools.mcp.session")
        try:
            return await request(self._session(headers))
        except SessionLost:
            return await request(self._session(headers))

    def _session(self, headers: RunHeaders) -> "Session":
        if self._is_retired:
            raise CallError("tool", f"{self.owner} was changed just before the request left. Try again.")
        session = self._latest.pop(headers, None)
        self._latest[headers] = session if session and session.link.is_usable else self._open(headers)
        if len(self._latest) > MOST_SESSIONS:
            self._latest.pop(next(iter(self._latest))).link.retire()
        return self._latest[headers]

    def _open(self, headers: RunHeaders) -> "Session":
        from providers.tools.mcp.oauth import OAuth
        from providers.tools.mcp.session import Session
        from providers.tools.mcp.transports import Wire

        config = resolved(self._config, owner=self.owner, code="tool")
        if isinstance(config, McpHttp) and config.oauth and not self._auth:
            self._auth = OAuth(self._name, config, self._hosting, self._current.allowed, self._current.learn).auth
        session = Session(self.owner, Wire(config, self._current, dict(headers), self._auth))
        self._sessions = [*(each for each in self._sessions if each.link.is_open), session]
        return session
