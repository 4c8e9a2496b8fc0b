"""What every kind of toolset offers. Names here are bare, and know nothing of policies."""

import json
from dataclasses import dataclass, field
from hashlib import sha256

from runtime.errors import CallError
from runtime.language.data import JsonObject
from runtime.ports import Effect, ToolContext, ToolInfo, ToolResult


@dataclass(frozen=True, slots=True)
class ListedTool(ToolInfo):
    suggested_effect: Effect | None = None
    """What its server says of it. Only shown to the operator, who decides."""


@dataclass(frozen=True, slots=True)
class Resource:
    text: str
    media_type: str | None


@dataclass(frozen=True, slots=True)
class Extras:
    """What an MCP server has besides tools: names and descriptions, never content."""

    resources: list[JsonObject] = field(default_factory=list)
    prompts: list[JsonObject] = field(default_factory=list)


class ToolError(CallError):
    """The toolset works, and this one call was refused or failed. It says nothing against the toolset's health."""

    def __init__(self, message: str, *, in_doubt: bool = False) -> None:
        super().__init__("tool", message, in_doubt=in_doubt)


class Source:
    def __init__(self, name: str) -> None:
        self.owner = f'Toolset "{name}"'

    async def tools(self) -> list[ToolInfo]:
        """The tools that it has now."""
        raise NotImplementedError

    async def call(self, tool: str, arguments: JsonObject, caller: ToolContext) -> ToolResult:
        raise NotImplementedError

    async def extras(self) -> Extras:
        return Extras()

    async def probe(self) -> None:
        """Tries whatever calls depend on and a listing does not."""

    async def read(self, uri: str, context: JsonObject | None = None) -> Resource:
        raise CallError("tool", f"{self.owner} has no resources. Name an MCP toolset, or http.")

    def retire(self) -> None:
        """Lets go of its connection once the calls under way have finished."""

    async def aclose(self) -> None:
        pass

    @property
    def is_open(self) -> bool:
        """Whether it still holds something for `aclose` to end."""
        return False

    @property
    def has_changed(self) -> bool:
        """Whether its last list of tools is known to be out of date."""
        return False


def schema_hash(tool: ToolInfo) -> str:
    """Covers what a workflow relies on: the two schemas and the outcomes."""
    text = json.dumps([tool.input_schema, tool.output_schema, tool.outcomes], sort_keys=True)
    return sha256(text.encode()).hexdigest()
