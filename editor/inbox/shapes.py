from datetime import datetime
from typing import Any, Literal
from uuid import UUID

from pydantic import Field

from editor.accounts.actors import Actor
from editor.inbox.models import Request
from editor.inbox.services import require_entitled
from editor.problems import Refusal
from editor.shapes import In, Out
from runtime.engine.answers import arguments_now

Decision = Literal["approve", "decline", "submit", "retry", "done", "fail"]


class AnswerIn(In):
    decision: Decision
    arguments: dict[str, Any] | None = Field(None, description="With approve: the arguments as edited.")
    value: Any = Field(None, description="With submit: the form's value. With done: the call's output.")
    comment: str | None = Field(None, max_length=10_000)


class AnswerOut(Out):
    decision: Decision
    by: str
    comment: str | None = None
    arguments: dict[str, Any] | None = None
    value: Any = None


class RequestOut(Out):
    id: UUID
    run: UUID
    workflow: str
    node: str
    step: int
    kind: Literal["approval", "input", "consent", "in-doubt", "budget", "notice"]
    title: str
    details: Any = None
    tool: str | None = None
    arguments: dict[str, Any] | None = None
    form: dict[str, Any] | None = Field(None, alias="schema", description="Of `value`, or of `arguments`.")
    assignees: list[str] = []
    quorum: int = 1
    approvals: list[str]
    due: datetime | None = None
    status: Literal["open", "answered", "expired", "withdrawn"]
    answer: AnswerOut | None
    can_answer: bool
    created_at: datetime
    closed_at: datetime | None


def show_request(actor: Actor, request: Request) -> RequestOut:
    columns = ("id", "node", "step", "status", "answer", "created_at", "closed_at")
    derived = {
        "run": request.run_id,
        "workflow": request.run.workflow.name,
        "arguments": arguments_now(request.asked, request.approvals),
        "approvals": [approval["by"] for approval in request.approvals],
        "can_answer": request.status == Request.Status.OPEN and _is_entitled(actor, request),
    }
    return RequestOut.model_validate(request.asked | {name: getattr(request, name) for name in columns} | derived)


def _is_entitled(actor: Actor, request: Request) -> bool:
    try:
        require_entitled(actor, request)
    except Refusal:
        return False
    return True
