"""A toolset made of the operator's own Python functions."""

import asyncio
import sys
import threading
from hashlib import sha256
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType

from providers.config.environment import resolved
from providers.config.toolsets import PythonModule
from providers.tools.function import FunctionTool
from providers.tools.source import Resource
from runtime.errors import CallError
from runtime.language.data import JsonObject
from runtime.ports import ToolContext, ToolInfo, ToolResult

_importing = threading.Lock()


class PythonSource:
    is_open = False

    def __init__(self, name: str, config: PythonModule) -> None:
        self._owner = f'Toolset "{name}"'
        self._config = config
        self._functions: dict[str, FunctionTool] | None = None

    async def tools(self) -> list[ToolInfo]:
        return [function.info for function in (await self._loaded()).values()]

    async def call(self, tool: str, arguments: JsonObject, caller: ToolContext) -> ToolResult:
        if (function := (await self._loaded()).get(tool)) is None:
            raise CallError("tool", f'{self._owner} has no tool "{tool}". Is it in {self._config.registry}?')
        return await function.call(arguments, caller)

    async def read(self, uri: str) -> Resource:
        raise CallError("tool", f"{self._owner} has no resources. Name an MCP toolset, or http.")

    def retire(self) -> None:
        pass

    async def aclose(self) -> None:
        pass

    async def _loaded(self) -> dict[str, FunctionTool]:
        if self._functions is None:
            self._functions = await asyncio.to_thread(self._load)
        return self._functions

    def _load(self) -> dict[str, FunctionTool]:
        config = resolved(self._config, owner=self._owner, code="tool")
        try:
            with _importing:
                return _functions_of(_import(Path(config.path).resolve(), config.module), config.registry)
        except (Exception, SystemExit) as error:
            cause = f"{type(error).__name__}: {error}"
            raise CallError(
                "tool", f"{self._owner} could not load {config.module} from {config.path}. {cause}"
            ) from error


def _functions_of(module: ModuleType, registry: str) -> dict[str, FunctionTool]:
    if not isinstance(listed := getattr(module, registry, None), list | tuple):
        raise TypeError(f"it needs a list of its tools, such as {registry} = [my_tool]")
    functions = [FunctionTool(function) for function in listed]
    names = [function.info.name for function in functions]
    if repeated := {name for name in names if names.count(name) > 1}:
        raise ValueError(f"more than one tool is named {', '.join(sorted(repeated))}")
    return dict(zip(names, functions, strict=True))


def _import(folder: Path, module: str) -> ModuleType:
    if str(folder) not in sys.path:
        sys.path.append(str(folder))
    file = folder / f"{module}.py"
    return _import_file(file) if file.is_file() else import_module(module)


def _import_file(file: Path) -> ModuleType:
    """Under a name of its own, so that `calendar.py`, or `tools.py` in two folders, is the file that was meant."""
    name = f"{file.stem}_{sha256(bytes(file)).hexdigest()[:8]}"
    if name not in sys.modules:
        spec = spec_from_file_location(name, file)
        assert spec is not None
        assert spec.loader is not None
        sys.modules[name] = module_from_spec(spec)
        try:
            spec.loader.exec_module(sys.modules[name])
        except BaseException:
            del sys.modules[name]
            raise
    return sys.modules[name]
