from datetime import datetime
from typing import Any

from pydantic import Field

from editor.rest.shapes import In, Out, Text
from runtime.language.data import JsonObject


class CasesIn(In):
    source: str = Field(description="A test file, or one of its cases, as YAML or JSON text.")


class RunAsCaseIn(In):
    name: Text | None = Field(None, min_length=1, max_length=200, description="By default made from how the run ended.")


class CaseOut(Out):
    id: int
    workflow: str
    name: str
    source: str = Field(description="The case as YAML.")
    updated_at: datetime


class SavedCaseOut(CaseOut):
    notes: list[str] = Field(description="What of the run is left out of `expect`, since a test does not reproduce it.")


class CaseResultOut(Out):
    id: int
    name: str
    failures: list[str] = Field(description="Empty if it passed.")
    input: Any
    expected: JsonObject
    actual: JsonObject | None = Field(
        description="If it ran: what `expect` can name, and the `routes` that each node took."
    )


class CaseResultsOut(Out):
    failed: int
    results: list[CaseResultOut]
    coverage: dict[str, int] = Field(description="For each node of the draft, how many cases reached it.")
