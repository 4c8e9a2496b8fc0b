from editor.accounts.actors import Actor
from editor.inbox import rules
from editor.inbox.lookups import origin_of
from editor.inbox.models import Request
from editor.inbox.shapes import RequestOut
from editor.rest.problems import Refusal
from editor.runs.models import FINAL_STATUSES
from runtime.engine.answers import arguments_now, takes_edits

_COLUMNS = ("id", "node", "step", "status", "answer", "assignees", "revision", "created_at", "closed_at")


def show_request(actor: Actor, request: Request) -> RequestOut:
    origin, is_open = origin_of(request), request.status == Request.Status.OPEN
    why_not = _why_not(actor, request) if is_open else None
    derived = {
        "run": request.run_id,
        "run_ended": origin.run_status in FINAL_STATUSES,
        "workflow": origin.workflow,
        "workflow_title": origin.title,
        "deployment": origin.deployment,
        "test": origin.is_test,
        "arguments": arguments_now(request.asked, request.approvals),
        "editable": takes_edits(request.asked),
        "approvals": request.approved_by,
        "can_answer": is_open and not why_not,
        "why_not": why_not,
        "can_reassign": is_open and rules.allows(rules.require_may_reassign, actor, request),
        "can_comment": rules.allows(rules.require_may_discuss, actor, request),
    }
    return RequestOut.model_validate(request.asked | {name: getattr(request, name) for name in _COLUMNS} | derived)


def _why_not(actor: Actor, request: Request) -> str | None:
    try:
        rules.require_entitled(actor, request)
    except Refusal as refusal:
        return refusal.detail
    return None
