from datetime import datetime
from typing import Literal

from pydantic import Field

from editor.shapes import In, Out
from runtime.language.data import JsonObject

MAX_OPERATIONS = 10_000


class SourceIn(In):
    source: str = Field(description="The document as YAML or JSON text.")


class PatchIn(In):
    revision: int = Field(description="The revision that the patch was made against.")
    patch: list[JsonObject] = Field(max_length=MAX_OPERATIONS, description="JSON Patch (RFC 6902).")


class ProblemOut(Out):
    code: str
    severity: Literal["error", "warning"]
    node: str | None
    line: int | None
    path: list[str | int]
    nodes: list[str]
    message: str
    fix: str


class DraftOut(Out):
    name: str
    revision: int
    document: JsonObject
    problems: list[ProblemOut]
    pinned: list[str] = Field(description="The nodes whose pins a test run would use now.")


class RecipeOut(Out):
    name: str
    title: str
    description: str
    categories: list[str]
    outcomes: list[str]
    node_count: int
    node_types: list[str]


class WorkflowOut(RecipeOut):
    updated_at: datetime
    latest_version: int | None
