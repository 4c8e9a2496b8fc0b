"""The `@tool` mark. Operators' modules import it, so it stays free of heavy imports."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, TypeVar, overload

Function = TypeVar("Function", bound=Callable[..., Any])


@dataclass(frozen=True, slots=True)
class Mark:
    name: str
    outcomes: tuple[str, ...]


@overload
def tool(function: Function, /) -> Function: ...
@overload
def tool(*, name: str | None = None, outcomes: Iterable[str] = ()) -> Callable[[Function], Function]: ...
def tool(function: Any = None, /, *, name: str | None = None, outcomes: Iterable[str] = ()) -> Any:
    """Marks a function from one pydantic model to another as a tool, and leaves it callable as before.

    Its docstring is the description. A second parameter receives the `ToolContext`.
    With `outcomes`, it returns `(outcome, output)`.
    """

    def mark(function: Any) -> Any:
        function.flowyard_tool = Mark(name or function.__name__, tuple(outcomes))
        return function

    return mark if function is None else mark(function)


def mark_of(function: object) -> Mark | None:
    return getattr(function, "flowyard_tool", None)
