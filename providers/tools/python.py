"""A toolset made of the operator's own Python functions."""

import asyncio
from pathlib import Path
from types import ModuleType

from providers.config.environment import resolved
from providers.config.toolsets import PythonModule
from providers.current import Current
from providers.tools.function import FunctionTool
from providers.tools.modules import Folder, folder_at
from providers.tools.printing import printing_redacted
from providers.tools.source import Source, ToolError
from runtime.errors import CallError
from runtime.language.data import JsonObject
from runtime.ports import ToolContext, ToolInfo, ToolResult


class PythonSource(Source):
    def __init__(self, name: str, config: PythonModule, current: Current, reloads_by_default: bool) -> None:
        super().__init__(name)
        self._config = config
        self._current = current
        self._reloads = config.is_reloaded(by_default=reloads_by_default)
        self._functions: dict[str, FunctionTool] | None = None
        self._folder: Folder | None = None
        self._generation = 0

    @property
    def has_changed(self) -> bool:
        folder = self._folder
        return bool(self._reloads and folder and (folder.generation != self._generation or folder.has_changed))

    async def tools(self) -> list[ToolInfo]:
        if self.has_changed:
            self._functions = None
        return [function.info for function in (await self._loaded()).values()]

    async def call(self, tool: str, arguments: JsonObject, caller: ToolContext) -> ToolResult:
        if (function := (await self._loaded()).get(tool)) is None:
            raise ToolError(f'{self.owner} has no tool "{tool}". Is it in {self._config.registry}?')
        with printing_redacted(self._current.redactor):
            return await function.call(arguments, caller)

    async def _loaded(self) -> dict[str, FunctionTool]:
        if self._functions is None:
            with printing_redacted(self._current.redactor):
                self._functions = await asyncio.to_thread(self._load)
        return self._functions

    def _load(self) -> dict[str, FunctionTool]:
        config = resolved(self._config, owner=self.owner, code="tool")
        self._folder = folder_at(Path(config.path).resolve())
        try:
            return _functions_of(self._folder.load(config.module), config.registry)
        except (Exception, SystemExit) as error:
            cause = f"{type(error).__name__}: {error}"
            raise CallError(
                "tool", f"{self.owner} could not load {config.module} from {config.path}. {cause}"
            ) from None
        finally:
            self._generation = self._folder.generation


def _functions_of(module: ModuleType, registry: str) -> dict[str, FunctionTool]:
    if not isinstance(listed := getattr(module, registry, None), list | tuple):
        raise TypeError(f"it needs a list of its tools, such as {registry} = [my_tool]")
    functions = [FunctionTool(function) for function in listed]
    names = [function.info.name for function in functions]
    if repeated := {name for name in names if names.count(name) > 1}:
        raise ValueError(f"more than one tool is named {', '.join(sorted(repeated))}")
    return dict(zip(names, functions, strict=True))
