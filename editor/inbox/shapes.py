from datetime import UTC, datetime
from typing import Annotated, Any, Literal
from uuid import UUID

from pydantic import AfterValidator, BaseModel, Field, StringConstraints

from editor.rest.shapes import In, Out, Text

MOST_ANSWERS = 100

Decision = Literal["approve", "decline", "submit", "retry", "done", "fail"]
Action = Literal[Decision, "expire", "comment", "reassign", "remind"]
Kind = Literal["approval", "input", "consent", "in-doubt", "budget", "notice"]
Comment = Annotated[str, StringConstraints(max_length=10_000)]


def _in_utc(moment: datetime) -> datetime:
    if not 1 < moment.year < 9999:
        raise ValueError("the year is out of range")
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


Moment = Annotated[datetime, AfterValidator(_in_utc)]


class SearchIn(BaseModel):
    status: Literal["open", "done"] = "open"
    view: Literal["mine", "groups", "all"] = "all"
    q: str = Field("", max_length=200, description="Words of the title, workflow, tool, arguments or details.")
    kind: Kind | None = None
    run: UUID | None = None
    workflow: Text | None = None
    deployment: Text | None = None
    assignee: str | None = None
    due_before: Moment | None = Field(None, alias="dueBefore")
    order: Literal["oldest", "newest"] | None = None


class HistoryIn(BaseModel):
    request: UUID | None = None
    run: UUID | None = None
    workflow: Text | None = None
    by: Text | None = None
    action: Action | None = None
    since: Moment | None = None
    until: Moment | None = None


class AnswerIn(In):
    decision: Decision
    arguments: dict[str, Any] | None = Field(None, description="With approve: the arguments as edited.")
    value: Any = Field(None, description="With submit: the form's value. With done: the call's output.")
    comment: Comment | None = None
    revision: int | None = Field(None, description="The request's, as read. An approval of an older one is refused.")


class NamedAnswerIn(AnswerIn):
    id: UUID


class AnswersIn(In):
    answers: list[NamedAnswerIn] = Field(max_length=MOST_ANSWERS)


class CommentIn(In):
    text: Annotated[Comment, StringConstraints(strip_whitespace=True, min_length=1)]


class ReassignIn(In):
    assignees: list[str] = Field(max_length=100, description="Users, groups or roles. None hands it back.")
    comment: Comment | None = None


class AnswerOut(Out):
    decision: Decision
    by: str
    comment: str | None = None
    arguments: dict[str, Any] | None = None
    value: Any = None


class RequestOut(Out):
    id: UUID
    run: UUID
    run_ended: bool
    workflow: str
    workflow_title: str
    deployment: str | None
    test: bool
    node: str
    step: int
    kind: Kind
    title: str
    details: Any = None
    tool: str | None = None
    arguments: dict[str, Any] | None = None
    revision: int
    editable: bool
    form: dict[str, Any] | None = Field(None, alias="schema", description="Of `value`, or of `arguments`.")
    original: list[dict[str, Any]] | None = Field(None, description="In a fork: what the first run did at this node.")
    assignees: list[str]
    exclude_invoker: bool = False
    quorum: int = 1
    approvals: list[str]
    due: datetime | None = None
    status: Literal["open", "answered", "expired", "withdrawn"]
    answer: AnswerOut | None
    can_answer: bool
    why_not: str | None = Field(description="Why the caller may not answer this open request.")
    can_reassign: bool
    can_comment: bool
    created_at: datetime
    closed_at: datetime | None


class ResultOut(Out):
    id: UUID
    status: int = Field(description="The HTTP status that this answer would have had on its own.")
    code: str | None = None
    detail: str | None = None
    request: RequestOut | None = None


class ResultsOut(Out):
    results: list[ResultOut]


class CountsOut(Out):
    mine: int
    groups: int
    all: int


class CandidateOut(Out):
    name: str
    kind: str


class EntryOut(Out):
    id: int
    at: datetime
    action: Action
    by: str | None
    final: bool = Field(False, description="This closed the request.")
    title: str
    kind: Kind
    tool: str | None
    arguments: dict[str, Any] | None = Field(None, description="Those that were decided on.")
    edited: bool = False
    proposed: dict[str, Any] | None = Field(None, description="The run's own arguments, if they were edited.")
    value: Any = None
    comment: str | None = None
    details: Any = None
    assignees: list[str]
    workflow: str
    version: int | None
    deployment: str | None
    node: str
    run: UUID
    request: UUID


class CauseOut(Out):
    node: str
    label: str
    type: str
    at: datetime
    value: Any = Field(description="What it gave or, if it is still under way, what it is working on.")


class BackgroundOut(Out):
    started_by: str
    started_at: datetime
    trigger: str
    input: Any
    steps: list[CauseOut]
    next: dict[str, list[str]]
    sent_at: list[datetime] = Field(description="Each time that this step sent its write.")
