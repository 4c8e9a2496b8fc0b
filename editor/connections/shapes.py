"""Tools, toolsets and their health, as the API shows them."""

from datetime import datetime
from typing import Any, Literal

from pydantic import Field

from editor.rest.shapes import In, Out
from editor.runs.health import QueueHealth
from runtime.language.data import JsonObject
from runtime.ports import Effect, Policy


class ToolOut(Out):
    name: str
    description: str
    input_schema: JsonObject | None
    output_schema: JsonObject | None
    outcomes: list[str]
    policy: Policy
    effect: Effect
    approvers: list[str]
    schema_hash: str


class CallIn(In):
    tool: str
    arguments: JsonObject = Field(default_factory=dict)
    context: JsonObject = Field(default_factory=dict)
    confirm: bool = Field(False, description="Needed for any tool that is not marked as only reading.")


class CallOut(Out):
    output: Any
    outcome: str | None


class ResourceOut(Out):
    uri: str
    name: str
    description: str
    mime_type: str | None
    is_template: bool


class PromptArgument(Out):
    name: str
    description: str
    required: bool


class PromptOut(Out):
    name: str
    description: str
    arguments: list[PromptArgument]


class EntryStatus(Out):
    name: str
    type: str
    state: Literal["unknown", "healthy", "failing", "disabled"]
    succeeded_at: datetime | None
    failed_at: datetime | None
    error: str | None = Field(description="The last one, even if it has worked since. Only editors and above see it.")


class ToolsetStatus(EntryStatus):
    label: str
    tools: int


class StatusOut(Out):
    version: str
    mode: Literal["embedded", "distributed"]
    queue: QueueHealth
    providers: list[EntryStatus]
    toolsets: list[ToolsetStatus]
