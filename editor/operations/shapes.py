from datetime import datetime
from typing import Annotated, Literal
from uuid import UUID

from pydantic import Field

from editor.operations.models import State
from editor.rest.shapes import In, Out
from editor.runs.health import QueueHealth

MOST_DAYS = 36_500
Days = Annotated[int, Field(ge=1, le=MOST_DAYS, strict=True)]


class TroubleOut(Out):
    code: Literal["queue-stalled", "timers-overdue", "runs-abandoned", "no-worker", "no-scheduler"]
    message: str
    fix: str


class ProcessOut(Out):
    id: UUID
    role: Literal["worker", "scheduler"]
    host: str
    pid: int
    version: str
    state: State
    started_at: datetime
    seen_at: datetime
    took_run_at: datetime | None
    runs: int | None
    capacity: int | None


class OverdueTimerOut(Out):
    due_at: datetime
    name: str = Field(description="The run's workflow, or the schedule.")
    run: UUID | None = None
    deployment: str | None


class WholeServerOut(Out):
    queue: QueueHealth
    processes: list[ProcessOut]


class OperationsOut(Out):
    version: str
    mode: Literal["embedded", "distributed"]
    troubles: list[TroubleOut]
    workers: int = Field(description="How many are taking work, or are full.")
    schedulers: int
    queue: QueueHealth = Field(description="Of the caller's workspace.")
    overdue_timers: list[OverdueTimerOut] = Field(description="The 20 oldest, in the caller's workspace.")
    server: WholeServerOut | None = Field(description="Across all workspaces. Only the operator sees it.")


class RetentionIn(In):
    run_days: Days | None = Field(description="Days after its end that a run is deleted. With null, never.")
    test_run_days: Days | None = Field(None, description="The same for test runs. With null, as for other runs.")


class RetentionOut(Out):
    run_days: int | None
    test_run_days: int | None
    applied_at: datetime | None
    deleted: int = Field(description="How many runs have been deleted in all.")


class RetentionPreviewOut(Out):
    runs: int = Field(description="How many would be deleted now.")
