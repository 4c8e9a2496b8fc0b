"""What every kind of toolset offers. Names here are bare, and know nothing of policies."""

from dataclasses import dataclass
from typing import Protocol

from runtime.language.data import JsonObject
from runtime.ports import ToolContext, ToolInfo, ToolResult


@dataclass(frozen=True, slots=True)
class Resource:
    text: str
    media_type: str | None


class Source(Protocol):
    async def tools(self) -> list[ToolInfo]:
        """The tools that it has now."""

    async def call(self, tool: str, arguments: JsonObject, caller: ToolContext) -> ToolResult: ...

    async def read(self, uri: str) -> Resource: ...

    def retire(self) -> None:
        """Lets go of its connection once the calls under way have finished."""

    async def aclose(self) -> None: ...

    @property
    def is_open(self) -> bool:
        """Whether it still holds something for `aclose` to end."""
