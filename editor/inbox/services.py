"""Answering requests."""

from uuid import UUID

from django.db import transaction
from django.utils import timezone

from editor.accounts.actors import Actor
from editor.audit.log import record
from editor.deployments.validation import require_unblocked
from editor.inbox import history, locking, rows, rules
from editor.inbox.models import Request
from editor.rest.problems import Refusal
from editor.runs import mailbox
from editor.runs.models import Run
from runtime.engine.answers import InvalidAnswer, accept_answer, arguments_now, tally
from runtime.engine.mail import answer_mail
from runtime.language.data import JsonObject, same_json


@transaction.atomic
def answer_request(actor: Actor, request_id: UUID, given: JsonObject) -> Request:
    run, request = locking.lock(actor, request_id)
    rules.require_entitled(actor, request)
    rules.require_open(request)
    answer = _accepted(actor, request, given)
    _require_wanted(run, request, answer)
    if request.kind != "notice" and run.rollout_id and not run.has_ended:
        consequence = "Your answer was not recorded, and the request stays open."
        require_unblocked(run.workspace_id, str(run.rollout_id), vars(run)["config_revision"], consequence)
    _record(run, request, answer)
    facts = {"decision": answer["decision"], "kind": request.kind, "run": str(run.id), "node": request.node}
    record(actor, "request.answered", request.id, **facts)
    return request


def _accepted(actor: Actor, request: Request, given: JsonObject) -> JsonObject:
    if given["decision"] == "approve" and given.get("revision") not in (None, request.revision):
        detail = "Another approver has edited the arguments since you read them. Read them again before you approve."
        raise Refusal(409, "arguments-changed", detail, revision=request.revision)
    try:
        return accept_answer(request.asked, given, actor.username, list(actor.names))
    except InvalidAnswer as error:
        raise Refusal(422, "invalid-answer", str(error)) from error


def _require_wanted(run: Run, request: Request, answer: JsonObject) -> None:
    if run.cancel_requested and request.kind not in ("in-doubt", "notice"):
        raise rules.withdrawn()  # No worker has seen the cancel yet, and the history must not show an approval.
    if answer["decision"] == "retry" and (run.has_ended or run.cancel_requested):
        status = run.status if run.has_ended else "cancelled"
        raise Refusal(409, "run-ended", f"The run is {status}, so it cannot retry. Mark the call done or failed.")


def _record(run: Run, request: Request, answer: JsonObject) -> None:
    standing = arguments_now(request.asked, request.approvals)
    request.approvals, request.answer = tally(request.asked, request.approvals, answer)
    request.approved_by = [approval["by"] for approval in request.approvals]
    request.revision += not same_json(standing, arguments_now(request.asked, request.approvals))
    if request.answer:
        request.status, request.closed_at, request.notify_at = Request.Status.ANSWERED.value, timezone.now(), None
        if request.kind != "notice" and not run.has_ended:
            mailbox.post(run, answer_mail(request.step, request.seq, request.answer))
    locking.save_answer(request)
    said = {key: answer[key] for key in ("by", "comment", "arguments", "value") if key in answer}
    history.record(request, answer["decision"], final=request.answer is not None, **said)
    rows.announce(request.workspace_id)
