"""Every toolset behind one interface, so that the engine cannot tell their kinds apart."""

import asyncio
from dataclasses import dataclass

from providers.config.toolsets import STD
from providers.current import Current
from providers.http.client import GuardedHttp
from providers.tools.source import Source
from providers.tools.std import Memory, Std, std_tools
from providers.tools.toolset import Toolset
from runtime.errors import CallError
from runtime.language.data import JsonObject
from runtime.ports import ToolContext, ToolInfo, ToolResult, Tools


class Toolsets:
    def __init__(self, current: Current, http: GuardedHttp) -> None:
        self._current = current
        self._http = http
        self._in_use: dict[str, Toolset] = {}
        self._retired: list[Source] = []
        self._std_tools: dict[str, ToolInfo] | None = None

    def with_memory(self, memory: Memory) -> Tools:
        return _WithMemory(self, Std(memory, self._http, lambda name: self._toolset(name).source))

    async def describe(self, name: str) -> ToolInfo | None:
        toolset, _, tool = name.partition("/")
        if not self._is_enabled(toolset):
            return None
        try:
            return self._std().get(name) if toolset == STD else await self._toolset(toolset).describe(tool)
        except CallError as error:
            raise self._current.redactor.error(error) from None

    async def list_tools(self, toolset: str) -> list[ToolInfo]:
        try:
            return list(self._std().values()) if toolset == STD else await self._toolset(toolset).list_tools()
        except CallError as error:
            raise self._current.redactor.error(error) from None

    async def call(self, name: str, arguments: JsonObject, caller: ToolContext, std: Std) -> ToolResult:
        toolset, _, tool = name.partition("/")
        try:
            self._refuse_if_denied(toolset, tool)
            result = await (std if toolset == STD else self._toolset(toolset).source).call(tool, arguments, caller)
        except CallError as error:
            raise self._current.redactor.error(error) from None
        return ToolResult(self._current.redactor.value(result.output), result.outcome)

    def follow_config(self) -> None:
        self._std_tools = None
        self._retired = [source for source in self._retired if source.is_open]
        for name, toolset in list(self._in_use.items()):
            config = self._current.config.toolsets.get(name)
            if config and config.enabled and config.provider == toolset.config.provider:
                toolset.govern(config)
            else:
                self._in_use.pop(name).source.retire()
                self._retired.append(toolset.source)

    async def aclose(self) -> None:
        sources = [*self._retired, *(toolset.source for toolset in self._in_use.values())]
        self._in_use, self._retired = {}, []
        await asyncio.gather(*(source.aclose() for source in sources))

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
            self._in_use[name] = Toolset(name, self._current.config.toolsets[name], self._current)
        return self._in_use[name]


@dataclass(frozen=True, slots=True)
class _WithMemory:
    toolsets: Toolsets
    std: Std

    async def describe(self, name: str) -> ToolInfo | None:
        return await self.toolsets.describe(name)

    async def call(self, name: str, arguments: JsonObject, caller: ToolContext) -> ToolResult:
        return await self.toolsets.call(name, arguments, caller, self.std)
