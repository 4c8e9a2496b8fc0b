"""What each action of the `workflow` tool takes."""

from typing import Annotated, Any

from pydantic import Field

from editor.rest.shapes import In, Text
from editor.workflows.shapes import MAX_OPERATIONS
from runtime.language.data import JsonObject

Name = Annotated[Text, Field(description="The workflow's name.")]
Source = Annotated[str, Field(description="A whole document, as YAML or JSON text.")]


class NamedIn(In):
    name: Name


class CreateIn(In):
    source: Source


class GetIn(NamedIn):
    version: int | None = Field(None, ge=1, le=2**31 - 1, description="A published version, in place of the draft.")
    path: str = Field("", description="A JSON Pointer, such as /nodes/3, for one part of a large document.")


class ListIn(In):
    category: str = Field("", max_length=200)
    cursor: str | None = Field(None, description="The `next` of the page before.")


class QueryIn(In):
    query: str = Field(min_length=1, max_length=200)


class PatchIn(NamedIn):
    revision: int = Field(description="From the last result. If someone has edited since, the patch is refused.")
    patch: list[JsonObject] | None = Field(None, max_length=MAX_OPERATIONS, description="JSON Patch (RFC 6902).")
    source: Source | None = None


class CheckIn(In):
    name: Name | None = None
    source: Source | None = None


class TestIn(NamedIn):
    cases: str | None = Field(None, description="YAML text: one test case, or `cases:` and a list. See guide(testing).")
    input: Any = Field(None, description="The input of a real run of the draft, usually an object.")


class PublishIn(NamedIn):
    message: Text = Field("", max_length=2000, description="What has changed, and why.")
