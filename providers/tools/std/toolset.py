"""The built-in tools, declared as any Python toolset's are."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache

from providers.config.entries import Config
from providers.config.toolsets import STD, ToolsetConfig
from providers.http.client import GuardedHttp
from providers.mail.threads import FindThread, no_threads
from providers.tools.function import FunctionTool
from providers.tools.policies import governed
from providers.tools.source import Source
from providers.tools.std import functions
from providers.tools.std.functions import Caller
from providers.tools.std.memory import Memory
from runtime.errors import CallError
from runtime.language.data import JsonObject
from runtime.ports import Effect, Policy, ToolContext, ToolInfo, ToolResult

DEFAULTS: list[tuple[Callable[..., object], Policy, Effect]] = [
    (functions.memory_get, "allow", "read"),
    (functions.memory_set, "allow", "idempotent"),
    (functions.memory_append, "allow", "idempotent"),
    (functions.send_mail, "ask", "write"),
    (functions.read_resource, "allow", "read"),
]


def std_tools(config: Config | None = None) -> dict[str, ToolInfo]:
    """By full name, under the policies of `config`. Needs no loop, so the checker and the palette can use it."""
    toolset = (config or Config()).toolsets.get(STD, ToolsetConfig())
    tools = [governed(function.info, STD, toolset) for function in _functions().values()]
    return {tool.name: tool for tool in tools if toolset.enabled}


@dataclass(frozen=True, slots=True)
class Std:
    memory: Memory
    http: GuardedHttp
    source_named: Callable[[str], Source]
    find_thread: FindThread = no_threads

    async def call(self, tool: str, arguments: JsonObject, caller: ToolContext) -> ToolResult:
        if tool not in _functions():
            raise CallError("tool", f'{STD} has no tool "{tool}". It has {", ".join(_functions())}.')
        means = Caller(caller, self.memory, self.http, self.source_named, self.find_thread)
        return await _functions()[tool].call(arguments, means)


@cache
def _functions() -> dict[str, FunctionTool]:
    functions = {}
    for declared, policy, effect in DEFAULTS:
        function = functions[declared.__name__] = FunctionTool(declared)
        function.info = replace(function.info, policy=policy, effect=effect)
    return functions
