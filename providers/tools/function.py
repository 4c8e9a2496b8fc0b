"""A marked Python function as a tool: JSON in, JSON out."""

import asyncio
import inspect
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from typing import Any, get_args, get_origin, get_type_hints

from pydantic import BaseModel, TypeAdapter, ValidationError

from providers.tools.marking import mark_of
from providers.tools.source import ToolError
from runtime.errors import CallError
from runtime.language.data import Json, JsonObject
from runtime.ports import ToolInfo, ToolResult

logger = logging.getLogger(__name__)

MOST_THREADS = 256
# Not the loop's own pool, which is small, and which name look-ups need.
_threads = ThreadPoolExecutor(MOST_THREADS, thread_name_prefix="tool")


class FunctionTool:
    def __init__(self, function: Callable[..., Any]) -> None:
        if (mark := mark_of(function)) is None:
            raise TypeError(f"{getattr(function, '__name__', function)} is not marked with @tool")
        hints = get_type_hints(function, include_extras=True)
        parameters = list(inspect.signature(function).parameters)
        self._function = function
        self._is_async = inspect.iscoroutinefunction(function)
        self._takes_context = len(parameters) == 2
        self._input = _input_model(mark.name, [hints.get(name) for name in parameters])
        self._output: TypeAdapter[Any] = TypeAdapter(_output_type(hints.get("return", Any), bool(mark.outcomes)))
        self.info = ToolInfo(
            name=mark.name,
            description=inspect.getdoc(function) or "",
            input_schema=self._input.model_json_schema(),
            output_schema=self._output.json_schema(mode="serialization") or None,
            outcomes=mark.outcomes,
        )

    async def call(self, arguments: JsonObject, caller: object) -> ToolResult:
        try:
            given = (self._parsed(arguments), caller) if self._takes_context else (self._parsed(arguments),)
            if self._is_async:
                returned = await self._function(*given)
            else:
                loop = asyncio.get_running_loop()
                returned = await loop.run_in_executor(_threads, copy_context().run, self._function, *given)
        except CallError:
            raise
        except (Exception, SystemExit) as error:
            logger.warning("The tool %s raised an error", self.info.name, exc_info=True)
            raise CallError("tool", f"{self.info.name} raised {type(error).__name__}: {error}") from None
        return self._result(returned)

    def _parsed(self, arguments: JsonObject) -> BaseModel:
        try:
            return self._input.model_validate(arguments)
        except ValidationError as error:
            raise ToolError(f"Bad arguments for {self.info.name}: {_summary(error)}") from None

    def _result(self, returned: Any) -> ToolResult:
        if not self.info.outcomes:
            return ToolResult(self._as_json(returned))
        match returned:
            case (outcome, output) if outcome in self.info.outcomes:
                return ToolResult(self._as_json(output), outcome)
        raise self._unusable(f"return (outcome, output), with one of: {', '.join(self.info.outcomes)}")

    def _as_json(self, output: Any) -> Json:
        try:
            return self._output.dump_python(output, mode="json", by_alias=True, warnings="error")
        except ValueError:
            raise self._unusable(f"return the type that it declares, not this {type(output).__name__}") from None

    def _unusable(self, rule: str) -> CallError:
        # It ran to its end, so running it again could do its work twice.
        return CallError("tool", f"{self.info.name} ran, but its result is unusable. It must {rule}.", in_doubt=True)


def _input_model(name: str, types: list[Any]) -> type[BaseModel]:
    if len(types) in (1, 2) and isinstance(types[0], type) and issubclass(types[0], BaseModel):
        return types[0]
    raise TypeError(f"{name} must take a pydantic model, with its type annotated, and optionally a ToolContext")


def _output_type(returned: Any, has_outcomes: bool) -> Any:
    if not has_outcomes:
        return returned
    return get_args(returned)[-1] if get_origin(returned) is tuple else Any


def _summary(error: ValidationError) -> str:
    return "; ".join(f"{'.'.join(map(str, item['loc'])) or 'arguments'}: {item['msg']}" for item in error.errors())
