"""One configured toolset: a source of tools, and the operator's word on each."""

import asyncio
from collections.abc import Awaitable
from dataclasses import replace
from time import monotonic
from typing import TypeVar

from providers.config.toolsets import ToolsetConfig
from providers.current import Current
from providers.tools.hosting import Hosting
from providers.tools.policies import governed
from providers.tools.source import Extras, Source, ToolError
from runtime.errors import CallError
from runtime.language.data import Json, JsonObject
from runtime.ports import ToolContext, ToolInfo, ToolResult

FRESH_SECONDS = 300
# A tool that is missing may just have been added.
FRESH_SECONDS_IF_MISSING = 10

T = TypeVar("T")


class Toolset:
    def __init__(self, name: str, config: ToolsetConfig, source: Source, current: Current, hosting: Hosting) -> None:
        self.name = name
        self.config = config
        self.source = source
        self._current = current
        self._hosting = hosting
        self._listed: list[ToolInfo] = []
        self._listed_at = float("-inf")
        self._listing: asyncio.Task[None] | None = None
        self._governed: dict[str, ToolInfo] = {}
        self._is_retired = False

    def govern(self, config: ToolsetConfig) -> None:
        """Takes on new policies for the same source."""
        self.config = config
        self._governed = {tool.name: governed(tool, self.name, config) for tool in self._listed}

    def expire(self) -> None:
        self._listed_at = float("-inf")

    def retire(self) -> None:
        self._is_retired = True
        self.source.retire()

    async def describe(self, tool: str) -> ToolInfo | None:
        fresh_seconds = FRESH_SECONDS if tool in self._governed else FRESH_SECONDS_IF_MISSING
        if monotonic() - self._listed_at > fresh_seconds or self.source.has_changed:
            await self.list_tools()
        return self._governed.get(tool)

    async def list_tools(self) -> list[ToolInfo]:
        """Callers that arrive together share one listing, and its failure."""
        if self._listing is None or self._listing.done():
            self._listing = asyncio.create_task(self._list())
        await asyncio.shield(self._listing)
        return list(self._governed.values())

    async def list_extras(self) -> Extras:
        extras = await self.source.extras()
        return Extras(*self._current.redactor.value([extras.resources, extras.prompts]))

    def call(self, tool: str, arguments: JsonObject, caller: ToolContext) -> Awaitable[ToolResult]:
        return self._watched(self.source.call(tool, arguments, caller))

    async def _list(self) -> None:
        if self.source.has_changed:
            self.expire()
        listed = await self._watched(self.source.tools())
        # In a thread, because hundreds of schemas would hold up every run on this loop.
        self._listed = await asyncio.to_thread(lambda: [self._redacted(tool) for tool in listed])
        self._listed_at = monotonic()
        self.govern(self.config)
        if not self._is_retired:
            self._hosting.on_listing(self.name, list(self._governed.values()))

    async def _watched(self, request: Awaitable[T]) -> T:
        try:
            answer = await request
        except ToolError:
            raise
        except CallError as error:
            self._report(error)
            raise
        self._report(None)
        return answer

    def _report(self, error: CallError | None) -> None:
        if not self._is_retired:
            self._current.report("toolsets", self.name, error)

    def _redacted(self, tool: ToolInfo) -> ToolInfo:
        redactor = self._current.redactor
        told: Json = [tool.description, tool.input_schema, tool.output_schema]
        # Copied only if need be, since the tools of a large API share most of their schemas.
        description, takes, gives = redactor.value(told) if redactor.finds_any_in(told) else told
        return replace(tool, description=description, input_schema=takes, output_schema=gives)
