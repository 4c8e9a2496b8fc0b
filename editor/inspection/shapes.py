from datetime import datetime
from typing import Any, Literal

from pydantic import AwareDatetime, Field

from editor.rest.shapes import In, Out, Text
from editor.runs.shapes import UsageOut
from runtime.engine.journal import Status
from runtime.language.data import JsonObject

Span = Literal["day", "week", "month", "quarter"]


class RunFilterIn(In):
    workflow: Text | None = None
    deployment: Text | None = None
    status: Status | None = None
    outcome: Text | None = None
    since: AwareDatetime | None = Field(None, description="Only runs started at or after this moment.")
    until: AwareDatetime | None = Field(None, description="Only runs started before this moment.")
    q: str = Field("", max_length=200, description="Words of the input, output, outcome or error, or a run's id.")


class ChildrenOut(Out):
    documents: dict[str, JsonObject] = Field(description="By name.")


class StateOut(Out):
    at: int
    scope: int = Field(description="Whose state this is: 1 for the run, or the id of a map item or a child.")
    state: JsonObject


class ChangeOut(Out):
    key: str
    reducer: str
    before: Any
    after: Any


class ChangesOut(Out):
    changes: list[ChangeOut]


class SentPromptOut(Out):
    role: str
    system: str | None = Field(description="With the reply schema's instructions, as the model got them.")
    messages: list[JsonObject]
    history_length: int = Field(description="How many of the messages came from the node's `history`.")
    tools: list[str]


class SpreadOut(Out):
    """In seconds."""

    count: int
    median: float | None
    p95: float | None


class PeriodOut(UsageOut):
    start: datetime
    runs: int
    completed: int
    failed: int
    cancelled: int
    latency: SpreadOut = Field(description="From start to end, of the runs that completed.")
    waiting: SpreadOut = Field(description="From the opening of each request to its close, or until now.")


class DashboardOut(Out):
    period_seconds: int
    total: PeriodOut
    periods: list[PeriodOut]
