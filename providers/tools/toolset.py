"""One configured toolset: a source of tools, and the operator's word on each."""

import asyncio
from dataclasses import replace
from time import monotonic

from providers.config.toolsets import McpHttp, McpStdio, PythonModule, ToolsetConfig
from providers.current import Current
from providers.tools.mcp.source import McpSource
from providers.tools.policies import governed
from providers.tools.python import PythonSource
from providers.tools.source import Source
from runtime.ports import ToolInfo

FRESH_SECONDS = 300
# A tool that is missing may just have been added.
FRESH_SECONDS_IF_MISSING = 10


class Toolset:
    def __init__(self, name: str, config: ToolsetConfig, current: Current) -> None:
        self.name = name
        self.config = config
        self.source = _source(name, config)
        self._current = current
        self._listed: list[ToolInfo] = []
        self._listed_at = float("-inf")
        self._listing: asyncio.Task[None] | None = None
        self._governed: dict[str, ToolInfo] = {}

    def govern(self, config: ToolsetConfig) -> None:
        """Takes on new policies for the same source."""
        self.config = config
        self._governed = {tool.name: governed(tool, self.name, config) for tool in self._listed}

    async def describe(self, tool: str) -> ToolInfo | None:
        if monotonic() - self._listed_at > (FRESH_SECONDS if tool in self._governed else FRESH_SECONDS_IF_MISSING):
            await self.list_tools()
        return self._governed.get(tool)

    async def list_tools(self) -> list[ToolInfo]:
        """Callers that arrive together share one listing, and its failure."""
        if self._listing is None or self._listing.done():
            self._listing = asyncio.create_task(self._list())
        await asyncio.shield(self._listing)
        return list(self._governed.values())

    async def _list(self) -> None:
        self._listed = [self._redacted(tool) for tool in await self.source.tools()]
        self._listed_at = monotonic()
        self.govern(self.config)

    def _redacted(self, tool: ToolInfo) -> ToolInfo:
        redact = self._current.redactor.value
        description, takes, gives = redact([tool.description, tool.input_schema, tool.output_schema])
        return replace(tool, description=description, input_schema=takes, output_schema=gives)


def _source(name: str, config: ToolsetConfig) -> Source:
    if isinstance(config.provider, PythonModule):
        return PythonSource(name, config.provider)
    assert isinstance(config.provider, McpHttp | McpStdio)
    return McpSource(name, config.provider)
