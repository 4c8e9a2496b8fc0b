"""An MCP server as a toolset. All runs share one session, which is opened again when it has been lost."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, TypeVar

from providers.config.environment import resolved
from providers.config.toolsets import McpHttp, McpStdio
from providers.lazy import preload
from providers.tools.source import Resource
from runtime.errors import CallError
from runtime.language.data import JsonObject
from runtime.ports import ToolContext, ToolInfo, ToolResult

if TYPE_CHECKING:
    from providers.tools.mcp.session import Session

T = TypeVar("T")


class SessionLost(CallError):
    """The server turned a request away because it no longer knows the session."""


class McpSource:
    def __init__(self, name: str, config: McpHttp | McpStdio) -> None:
        self._owner = f'Toolset "{name}"'
        self._config = config
        self._sessions: list[Session] = []
        self._is_retired = False

    async def tools(self) -> list[ToolInfo]:
        return await self._with_session(lambda session: session.tools())

    async def call(self, tool: str, arguments: JsonObject, caller: ToolContext) -> ToolResult:
        return await self._with_session(lambda session: session.call(tool, arguments, caller.idempotency_key))

    async def read(self, uri: str) -> Resource:
        return await self._with_session(lambda session: session.read(uri))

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

    async def _with_session(self, request: Callable[["Session"], Awaitable[T]]) -> T:
        await preload("providers.tools.mcp.session")
        try:
            return await request(self._session())
        except SessionLost:
            return await request(self._session())

    def _session(self) -> "Session":
        from providers.tools.mcp.session import Session

        if self._is_retired:
            raise CallError("tool", f"{self._owner} was changed just before the request left. Try again.")
        if not (self._sessions and self._sessions[-1].link.is_usable):
            self._sessions = [session for session in self._sessions if session.link.is_open]
            self._sessions.append(Session(self._owner, resolved(self._config, owner=self._owner, code="tool")))
        return self._sessions[-1]
