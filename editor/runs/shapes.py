from datetime import datetime
from typing import Annotated, Any
from uuid import UUID

from ninja import Query
from pydantic import ConfigDict, Field, HttpUrl

from editor.rest.shapes import In, Out
from editor.workflows.shapes import Kind
from runtime.engine.journal import Status

Wait = Annotated[float, Query(0, ge=0, description="Seconds to wait, at most 600, for the run to end or to wait.")]


class StartIn(In):
    input: Any = Field(default_factory=dict)
    context: dict[str, Any] | None = Field(
        None, examples=[{}], description="Facts for the workflow. The server sets `user`."
    )
    callback_url: HttpUrl | None = Field(
        None, examples=[None], description="Gets a signed POST when the run has ended."
    )


class SignalIn(In):
    name: str = Field(min_length=1, max_length=100)
    payload: Any = None
    signal_id: str | None = Field(None, max_length=200, description="A repeated id is ignored.")


class ErrorOut(Out):
    code: str
    message: str


class UsageOut(Out):
    input_tokens: int
    output_tokens: int
    usd: float


class RunSummaryOut(Out):
    id: UUID
    status: Status
    outcome: str | None
    error: ErrorOut | None
    usage: UsageOut
    kind: Kind = Field("workflow", description="A run of a playbook is a walk.")
    workflow: str
    version: int | None
    deployment: str | None
    test: bool
    forked_from: UUID | None = None
    created_at: datetime
    ended_at: datetime | None


class RunOut(RunSummaryOut):
    output: Any = None


class EventOut(Out):
    """Each type has further fields of its own."""

    model_config = ConfigDict(extra="allow")

    seq: int
    type: str
    node: str | None
    at: str


class RunDocumentOut(Out):
    document: dict[str, Any]


class CallbackOut(Out):
    attempts: int
    delivered_at: datetime | None
    due_at: datetime | None = Field(description="Of the next attempt.")
    error: str | None = Field(description="Why the last attempt failed.")


class SpendingOut(UsageOut):
    runs: int
