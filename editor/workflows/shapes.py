from datetime import datetime
from typing import Literal
from uuid import UUID

from pydantic import Field

from editor.rest.shapes import In, Out
from runtime.language.data import JsonObject
from runtime.language.document import Slug

MAX_OPERATIONS = 10_000
Kind = Literal["workflow", "playbook"]


class SourceIn(In):
    source: str = Field(description="The document as YAML or JSON text.")


class ImportIn(SourceIn):
    rename_if_taken: bool = Field(False, description="Add a number to a name that is taken, in place of refusing.")


class DocumentIn(In):
    document: JsonObject


class SearchIn(In):
    q: str = Field("", max_length=200, description="Only those that `/search` finds for these words.")
    kind: Kind | None = Field(None, description="By default both.")
    category: str = Field("", max_length=200)
    name: list[Slug] = Field([], max_length=50, description="Only these.")
    published: bool = Field(False, description="Only those with a published version.")
    archived: bool = Field(False, description="The archived workflows, in place of the others.")
    sort: Literal["name", "updated"] | None = Field(None, description="By default the best match first, or by name.")


class WorkflowIn(In):
    """What is left out stays as it is."""

    name: Slug | None = None
    title: str | None = Field(None, max_length=200)
    archived: bool | None = None


class PatchIn(In):
    revision: int = Field(description="The revision that the patch was made against.")
    patch: list[JsonObject] = Field(max_length=MAX_OPERATIONS, description="JSON Patch (RFC 6902).")
    id: UUID | None = Field(None, description="Refuse if the name has passed to a workflow other than this one.")
    save_id: str | None = Field(None, max_length=40, description="Any text, to look for in `saveIds` later.")


class RepairOut(Out):
    title: str
    patch: list[JsonObject] = Field(description="JSON Patch against the revision that was checked.")


class ProblemOut(Out):
    code: str
    severity: Literal["error", "warning"]
    node: str | None
    line: int | None
    path: list[str | int]
    nodes: list[str]
    message: str
    fix: str
    repairs: list[RepairOut] = Field([], description="Edits that each remove this problem.")


class SourceOut(Out):
    source: str
    document: JsonObject
    problems: list[ProblemOut]


class DraftOut(Out):
    id: UUID
    name: str
    revision: int
    document: JsonObject
    problems: list[ProblemOut]
    pinned: list[str] = Field(description="The nodes whose pins a test run would use now.")
    called_outcomes: dict[str, list[str]] = Field(description="By permitted tool, and by child as `workflow/NAME`.")
    archived: bool
    save_ids: list[str] = Field(description="The `saveId` of each of the last 50 saves that gave one.")


class CategoryOut(Out):
    name: str
    count: int


class RecipeOut(Out):
    kind: Kind = "workflow"
    name: str
    title: str
    description: str
    categories: list[str]
    outcomes: list[str]
    node_count: int = Field(description="Of a playbook, its steps.")
    node_types: list[str]


class WorkflowOut(RecipeOut):
    updated_at: datetime
    latest_version: int | None
