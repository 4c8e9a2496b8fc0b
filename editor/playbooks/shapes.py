from typing import Annotated, Any, Literal
from uuid import UUID

from pydantic import Field, StrictBool

from editor.rest.shapes import In, Out
from editor.runs.shapes import ErrorOut
from runtime.engine.journal import Status

VersionChoice = Annotated[
    int | Literal["draft"] | None, Field(description="By default the latest published version, or with none the draft.")
]


class WalkIn(In):
    input: Any = Field(None, description="What this walk is about. It is only recorded.")
    version: VersionChoice = None


class StepReportIn(In):
    turn: int = Field(ge=1, description="The `turn` that came with the step.")
    result: Any = Field(None, description="What came of the step.")
    branch: StrictBool | None = Field(None, description="For a conditional: whether its condition holds.")
    error: str | None = Field(
        None, min_length=1, max_length=2000, description="Why the step cannot be done. This ends the walk as failed."
    )


class WalkStepOut(Out):
    id: str
    type: Literal["text", "code", "conditional"]
    label: str | None = None
    content: str | None = None
    language: str | None = None
    condition: str | None = None


class WalkOut(Out):
    id: UUID = Field(description="Also the id of the run that records it.")
    playbook: str
    version: int | None = Field(description="Null for the draft as it was at the start.")
    walker: str = Field(description="Who started it, and alone may report.")
    by_agent: bool = Field(description="It was started with an agent token.")
    status: Status
    turn: int = Field(description="Counts the steps handed out, from 1.")
    step: WalkStepOut | None = Field(description="What to do now. Null once the walk has ended.")
    output: Any = Field(description="The last step's result, once it has completed.")
    error: ErrorOut | None
