from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from editor.accounts.actors import Actor
from editor.accounts.roles import Role
from editor.inbox import rows
from editor.inbox.models import Request
from editor.problems import Refusal, not_found
from editor.runs import mailbox
from editor.runs.models import Run
from editor.runs.services import require_unblocked_run
from runtime.engine.answers import InvalidAnswer, accept_answer, tally
from runtime.engine.mail import answer_mail
from runtime.language.data import JsonObject


def requests_for(actor: Actor) -> QuerySet[Request]:
    own_fields = (field.name for field in Request._meta.concrete_fields)
    shown = Request.objects.visible_to(actor).select_related("run__workflow")
    return shown.only(*own_fields, "run__invoker", "run__status", "run__workflow__name")


def count_open(actor: Actor) -> int:
    return Request.objects.visible_to(actor).filter(status=Request.Status.OPEN).count()


def require_entitled(actor: Actor, request: Request) -> None:
    actor.require_person("answer requests")
    actor.require_scope("answer")
    assignees = request.asked.get("assignees")
    if assignees and not set(assignees) & set(actor.names):
        raise Refusal(403, "not-assigned", f"This request is for {', '.join(assignees)}.")
    if request.kind != "notice" or not assignees:
        actor.require(Role.APPROVER)
    if request.asked.get("excludeInvoker") and actor.username in _starters(request.run):
        raise Refusal(403, "invoker-excluded", "You started this run, so someone else has to answer.")


def _starters(run: Run) -> tuple[str, str]:
    """Whoever uses a hosted page starts a run with the rights of the person who set that page up."""
    return run.invoker, run.setup["context"]["user"]


@transaction.atomic
def answer_request(actor: Actor, request_id: UUID, given: JsonObject) -> Request:
    # The run's lock comes first everywhere. It keeps the run from letting go or ending while this is posted.
    of_request = Request.objects.visible_to(actor).filter(id=request_id).values("run_id")
    run = mailbox.locked(Run.objects.filter(id__in=of_request))
    if run is None:
        raise not_found("request", request_id)
    request = requests_for(actor).select_for_update(of=("self",)).get(id=request_id)
    require_entitled(actor, request)
    _require_open(request)
    try:
        answer = accept_answer(request.asked, given, actor.username, list(actor.names))
    except InvalidAnswer as error:
        raise Refusal(422, "invalid-answer", str(error)) from error
    if run.has_ended and answer["decision"] == "retry":
        raise Refusal(409, "run-ended", f"The run is {run.status}, so it cannot retry. Mark the call done or failed.")
    if request.kind != "notice" and not run.has_ended:
        require_unblocked_run(run.id, "Your answer was not recorded, and the request stays open.")
    _record(run, request, answer)
    return request


def _require_open(request: Request) -> None:
    if request.status == Request.Status.ANSWERED:
        raise Refusal(409, "already-answered", f"{request.answer['by']} has already answered this request.")
    if request.status == Request.Status.EXPIRED:
        raise Refusal(409, "expired", "This request timed out before it was answered.")
    if request.status == Request.Status.WITHDRAWN:
        raise Refusal(409, "withdrawn", "The run no longer needs an answer to this request.")


def _record(run: Run, request: Request, answer: JsonObject) -> None:
    request.approvals, request.answer = tally(request.asked, request.approvals, answer)
    if request.answer:
        request.status, request.closed_at = Request.Status.ANSWERED, timezone.now()
        if request.kind != "notice" and not run.has_ended:
            mailbox.post(run, answer_mail(request.step, request.seq, request.answer))
    request.save(update_fields=["approvals", "answer", "status", "closed_at"])
    rows.announce(request.workspace_id)
