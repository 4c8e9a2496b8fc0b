from datetime import datetime
from typing import Any, Literal
from uuid import UUID

from pydantic import Field

from editor.rest.shapes import In, Out
from editor.runs.shapes import ErrorOut, StartIn
from runtime.language.data import JsonObject


class Source(In):
    run: UUID | None = Field(None, description="The run to take data from. By default the latest test that got there.")
    step: int | None = Field(None, description="The node's step in that run. By default its latest.")


class PartialRunIn(StartIn, Source):
    extent: Literal["before", "up-to", "step"] = Field(
        description="The nodes that lead to this one; those and this one; or this one alone, on recorded data."
    )


class PreviewIn(Source):
    value: Any = Field(description="A value of the language, such as `{expr: …}`.")
    field: str = Field("input", description="The node's field that holds it. `write` also sees `output`, and so on.")


class PreviewOut(Out):
    text: str | None = Field(None, description="The start of the result: text as it is, anything else as JSON.")
    kind: str | None = None
    error: str | None = None


class ShapeOut(Out):
    kinds: list[str] = Field(description="JSON types. None means that nothing is known.")
    keys: dict[str, "ShapeOut"] = {}
    item: "ShapeOut | None" = None


class TypesOut(Out):
    names: dict[str, ShapeOut]
    upstream: list[str] = Field(description="The nodes that it can read, the nearest first.")
    by_field: dict[str, dict[str, ShapeOut]] = Field(description="The names that only one field sees.")
    input_schema: JsonObject | None = Field(description="That of the workflow that the node calls.")


class EndingOut(Out):
    route: str | None
    output: Any
    error: ErrorOut | None


class DataOut(Out):
    run: UUID | None
    run_at: datetime | None
    reached: bool = Field(description="Whether this data leads to the node, so that the step can be run on it.")
    names: JsonObject
    own_names: JsonObject = Field(description="The names that only some fields see.")
    last: EndingOut | None = Field(description="How the node's own step ended in that run.")


class FunctionOut(Out):
    name: str
    kind: Literal["filter", "test", "function"]
    usage: str
    description: str


class VocabularyOut(Out):
    functions: list[FunctionOut]
    model_roles: list[str]
    credentials: list[str] = Field(description="Their names. Empty for a role below editor.")
