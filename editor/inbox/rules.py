"""Who may do what with a request."""

from collections.abc import Callable, Collection

from editor.accounts.actors import Actor
from editor.accounts.roles import Role
from editor.inbox.models import Request
from editor.rest.problems import Refusal

Rule = Callable[[Actor, Request], None]
_DEEDS = {
    "approve": "approved it",
    "decline": "declined it",
    "retry": "sent the call again",
    "done": "marked the call done",
    "fail": "failed the step",
}


def allows(rule: Rule, actor: Actor, request: Request) -> bool:
    try:
        rule(actor, request)
    except Refusal:
        return False
    return True


def require_entitled(actor: Actor, request: Request) -> None:
    actor.require_person("answer requests")
    actor.require_scope("answer")
    for names in (request.assignees, toolset_approvers(request)):
        if names and not is_among(actor, names):
            raise Refusal(403, "not-assigned", f"This request is for {', '.join(names)}.")
    if request.kind != "notice" or not request.assignees:
        actor.require(Role.APPROVER)
    _require_not_invoker(actor, request, "answer")


def is_awaited(actor: Actor, request: Request) -> bool:
    return actor.username not in request.approved_by and allows(require_entitled, actor, request)


def require_may_reassign(actor: Actor, request: Request) -> None:
    actor.require_person("reassign requests")
    actor.require_scope("answer")
    _require_not_invoker(actor, request, "choose who answers")
    if actor.has_role(Role.ADMIN):
        return
    if request.asked.get("quorum", 1) > 1:
        # Otherwise one of the approvers could pick all the others.
        raise Refusal(403, "forbidden", "Only an admin may reassign a request that needs several approvals.")
    require_entitled(actor, request)


def require_may_discuss(actor: Actor, request: Request) -> None:
    actor.require_person("comment on requests or send reminders")
    actor.require_scope("answer")
    if not is_among(actor, request.assignees):
        actor.require_role(Role.APPROVER)


def require_open(request: Request) -> None:
    if request.status == Request.Status.ANSWERED:
        by, decision = request.answer["by"], request.answer["decision"]
        deed = f" and {_DEEDS[decision]}" if decision in _DEEDS else ""
        raise Refusal(
            409, "already-answered", f"{by} has already answered this request{deed}.", by=by, decision=decision
        )
    if request.status == Request.Status.EXPIRED:
        raise Refusal(409, "expired", "This request timed out before it was answered.")
    if request.status == Request.Status.WITHDRAWN:
        raise withdrawn()


def withdrawn() -> Refusal:
    return Refusal(409, "withdrawn", "The run no longer needs an answer to this request.")


def toolset_approvers(request: Request) -> list[str]:
    """The operator chose these, so no reassignment lets in anyone else."""
    return list(request.asked.get("assignees", [])) if request.kind in ("consent", "in-doubt") else []


def is_among(actor: Actor, names: Collection[str]) -> bool:
    return any(name in names for name in actor.names)


def _require_not_invoker(actor: Actor, request: Request, action: str) -> None:
    if actor.username in request.excluded:
        raise Refusal(403, "invoker-excluded", f"You started this run, so someone else has to {action}.")
