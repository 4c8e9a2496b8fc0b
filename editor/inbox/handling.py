"""What people do about a request short of answering it. None of it reaches the run."""

from copy import copy
from datetime import timedelta
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from editor.accounts.actors import Actor
from editor.accounts.roles import Role
from editor.audit.log import record
from editor.deployments.access import require_known
from editor.inbox import history, rows, rules
from editor.inbox.lookups import find_request
from editor.inbox.models import Entry, Request
from editor.inbox.notifying.gathering import audience_of
from editor.inbox.people import people_of
from editor.inbox.shapes import CandidateOut
from editor.rest.problems import Refusal

MOST_COMMENTS = 500
BETWEEN_REMINDERS = timedelta(minutes=10)


@transaction.atomic
def comment(actor: Actor, request_id: UUID, text: str) -> Entry:
    request = find_request(actor, request_id, lock=True)
    rules.require_may_discuss(actor, request)
    if history.entries_of(request).filter(action="comment").count() >= MOST_COMMENTS:
        raise Refusal(409, "too-many", f"A request takes at most {MOST_COMMENTS} comments.")
    rows.announce(request.workspace_id)
    return history.record(request, "comment", by=actor.username, comment=text)


@transaction.atomic
def remind(actor: Actor, request_id: UUID) -> Entry:
    request = find_request(actor, request_id, lock=True)
    rules.require_may_discuss(actor, request)
    rules.require_open(request)
    if history.entries_of(request).filter(action="remind", at__gt=timezone.now() - BETWEEN_REMINDERS).exists():
        raise Refusal(429, "too-soon", "A reminder of this request was sent in the last 10 minutes.")
    if not audience_of(request.workspace_id).of(request):
        detail = "Nobody can be reminded: those who may answer get no mail, and no webhook covers this request."
        raise Refusal(409, "unreachable", f"{detail} An admin can set either up.")
    _notify(request, "reminder")
    return history.record(request, "remind", by=actor.username)


@transaction.atomic
def reassign(actor: Actor, request_id: UUID, names: list[str], note: str | None) -> Request:
    """With no names, it goes back to those whom the run named."""
    request = find_request(actor, request_id, lock=True)
    rules.require_may_reassign(actor, request)
    rules.require_open(request)
    require_known(actor, "assignees", names)
    people = _actors(request)
    for name in names:
        if not _answerers(request, [name], people):
            raise Refusal(422, "cannot-answer", f'"{name}" could not answer this request. {_who_can(request)}')
    request.assignees = list(dict.fromkeys(names)) or request.asked.get("assignees", [])
    quorum = request.asked.get("quorum", 1)
    if (able := len({*_answerers(request, request.assignees, people), *request.approved_by})) < quorum:
        detail = f"This request needs {quorum} to answer, and only {able} could. Add someone."
        raise Refusal(422, "cannot-answer", detail)
    _notify(request, "reassigned")
    history.record(request, "reassign", by=actor.username, comment=note)
    record(actor, "request.reassigned", request.id, assignees=request.assignees, run=str(request.run_id))
    return request


def candidates(actor: Actor, request_id: UUID) -> list[CandidateOut]:
    """The users, groups and roles that a request can be handed to."""
    request = find_request(actor, request_id)
    rules.require_may_reassign(actor, request)
    able = [person for person in _actors(request) if _answerers(request, [person.username], [person])]
    kinds = {
        "user": sorted(person.username for person in able),
        "group": sorted({group for person in able for group in person.groups}),
        "role": [role for role in Role.values if any(person.role == role for person in able)],
    }
    return [CandidateOut(name=name, kind=kind) for kind, names in kinds.items() for name in names]


def _actors(request: Request) -> list[Actor]:
    return [person.actor for person in people_of(request.workspace_id)]


def _answerers(request: Request, assignees: list[str], people: list[Actor]) -> list[str]:
    supposed = copy(request)
    supposed.assignees = assignees
    return [person.username for person in people if rules.allows(rules.require_entitled, person, supposed)]


def _who_can(request: Request) -> str:
    approvers = rules.toolset_approvers(request)
    needs = [
        "is active",
        *([] if request.kind == "notice" else ["has the approver role or above"]),
        *([f"is among the toolset's approvers ({', '.join(approvers)})"] if approvers else []),
        *(["did not start the run"] if request.excluded else []),
    ]
    return f"Name someone who {' and '.join(needs)}."


def _notify(request: Request, reason: str) -> None:
    request.notify_at, request.notify_as = timezone.now(), reason
    request.save(update_fields=["assignees", "notify_at", "notify_as"])
    rows.announce(request.workspace_id)
