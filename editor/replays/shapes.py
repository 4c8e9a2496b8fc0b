from datetime import datetime
from typing import Any, Literal
from uuid import UUID

from pydantic import Field

from editor.deployments.shapes import TargetIn
from editor.rest.shapes import In, Out


class ForkIn(In):
    step: int | None = Field(None, description="The seq of the step to run again. By default, wherever the run failed.")
    output: Any = Field(None, description="If given, the step gives this in place of running.")
    route: str | None = Field(None, description="With `output`: the route to take. By default the recorded one.")
    draft: bool = Field(False, description="Go on with the workflow's draft, as a test run.")

    @property
    def is_edit(self) -> bool:
        return bool(self.model_fields_set & {"output", "route"})


class PinsIn(In):
    nodes: list[str] | None = Field(None, description="By default each node that calls out or waits for someone.")


class PinsOut(Out):
    workflow: str
    nodes: list[str]


class ReplayIn(TargetIn):
    runs: int = Field(20, ge=1, le=100, description="How many of the deployment's latest runs to replay.")


class DivergenceOut(Out):
    kind: Literal["path", "call", "request", "ending", "history"]
    node: str | None
    message: str
    then: Any = None
    now: Any = None


class ReplayedOut(Out):
    run: UUID
    version: int
    status: str
    created_at: datetime
    divergences: list[DivergenceOut] = Field(description="The first few, in the order in which they would happen.")


class ReplayOut(Out):
    version: int
    diverged: int
    runs: list[ReplayedOut]


class MoveIn(In):
    runs: list[UUID] | None = Field(None, max_length=50, description="By default the next page of its waiting runs.")


class MoveOut(Out):
    run: UUID
    version: int = Field(description="The one that it was on.")
    created_at: datetime
    moved: bool
    misfit: DivergenceOut | None = Field(description="Why it cannot be moved.")
