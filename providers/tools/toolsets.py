"""Every toolset behind one interface, so that the engine cannot tell their kinds apart."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from providers.config.toolsets import STD, OpenApi, PythonModule, ToolsetConfig
from providers.current import Current
from providers.http.client import GuardedHttp
from providers.mail.threads import FindThread
from providers.tools.hosting import Hosting
from providers.tools.mcp.source import McpSource
from providers.tools.openapi.source import OpenApiSource
from providers.tools.python import PythonSource
from providers.tools.source import Extras, Source
from providers.tools.std import Memory, Std, std_tools
from providers.tools.toolset import Toolset
from runtime.errors import CallError
from runtime.language.data import JsonObject
from runtime.ports import ToolContext, ToolInfo, ToolResult, Tools


class Toolsets:
    def __init__(self, current: Current, http: GuardedHttp, hosting: Hosting, find_thread: FindThread) -> None:
        self._find_thread = find_thread
        self._hosting = hosting
        self._current = current
        self._http = http
        self._in_use: dict[str, Toolset] = {}
        self._retired: list[Source] = []
        self._std_tools: dict[str, ToolInfo] | None = None

    def with_memory(self, memory: Memory) -> Tools:
        return _WithMemory(self, Std(memory, self._http, lambda name: self._toolset(name).source, self._find_thread))

    async def describe(self, name: str) -> ToolInfo | None:
        toolset, _, tool = name.partition("/")
        if not self._is_enabled(toolset):
            return None
        with self._redacting_errors():
            return self._std().get(name) if toolset == STD else await self._toolset(toolset).describe(tool)

    async def list_tools(self, toolset: str) -> list[ToolInfo]:
        with self._redacting_errors():
            return list(self._std().values()) if toolset == STD else await self._toolset(toolset).list_tools()

    def expire_tools(self, toolset: str) -> None:
        if toolset in self._in_use:
            self._in_use[toolset].expire()

    async def probe(self, toolset: str) -> None:
        with self._redacting_errors():
            await self._toolset(toolset).source.probe()

    async def list_extras(self, toolset: str) -> Extras:
        with self._redacting_errors():
            return Extras() if toolset == STD else await self._toolset(toolset).list_extras()

    async def call(self, name: str, arguments: JsonObject, caller: ToolContext, std: Std) -> ToolResult:
        toolset, _, tool = name.partition("/")
        with self._redacting_errors():
            self._refuse_if_denied(toolset, tool)
            result = await (std if toolset == STD else self._toolset(toolset)).call(tool, arguments, caller)
        return ToolResult(self._current.redactor.value(result.output), result.outcome)

    def follow_config(self) -> None:
        self._std_tools = None
        self._retired = [source for source in self._retired if source.is_open]
        for name, toolset in list(self._in_use.items()):
            config = self._current.config.toolsets.get(name)
            if config and config.enabled and config.has_provider_of(toolset.config):
                toolset.govern(config)
            else:
                self._in_use.pop(name).retire()
                self._retired.append(toolset.source)

    async def aclose(self) -> None:
        sources = [*self._retired, *(toolset.source for toolset in self._in_use.values())]
        self._in_use, self._retired = {}, []
        await asyncio.gather(*(source.aclose() for source in sources))

    @contextmanager
    def _redacting_errors(self) -> Iterator[None]:
        try:
            yield
        except CallError as error:
            raise self._current.redactor.error(error) from None

    def _std(self) -> dict[str, ToolInfo]:
        if self._std_tools is None:
            self._std_tools = std_tools(self._current.config)
        return self._std_tools

    def _is_enabled(self, toolset: str) -> bool:
        config = self._current.config.toolsets.get(toolset)
        return config.enabled if config else toolset == STD

    def _refuse_if_denied(self, toolset: str, tool: str) -> None:
        config = self._current.config.toolsets.get(toolset)
        if config and (not config.enabled or config.policies.get(tool) == "deny"):
            reason = "its policy is deny" if config.enabled else "its toolset is disabled"
            raise CallError("tool", f"{toolset}/{tool} was not called, because {reason}. An admin can change that.")

    def _toolset(self, name: str) -> Toolset:
        if name not in self._in_use:
            if name == STD or not self._is_enabled(name):
                fix = "Add or enable it in the admin site or in toolsets.yaml."
                raise CallError("tool", f'No toolset "{name}" is configured and enabled. {fix}')
            config = self._current.config.toolsets[name]
            self._in_use[name] = Toolset(name, config, self._source(name, config), self._current, self._hosting)
        return self._in_use[name]

    def _source(self, name: str, config: ToolsetConfig) -> Source:
        assert config.provider
        match config.provider:
            case PythonModule():
                return PythonSource(name, config.provider, self._current, self._hosting.reloads)
            case OpenApi():
                return OpenApiSource(name, config.provider, self._current, self._http)
        return McpSource(name, config.provider, self._current, self._hosting)


@dataclass(frozen=True, slots=True)
class _WithMemory:
    toolsets: Toolsets
    std: Std

    async def describe(self, name: str) -> ToolInfo | None:
        return await self.toolsets.describe(name)

    async def call(self, name: str, arguments: JsonObject, caller: ToolContext) -> ToolResult:
        return await self.toolsets.call(name, arguments, caller, self.std)
