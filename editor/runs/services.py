"""What people and programs can do to a run that is under way."""

from uuid import UUID

from django.db import transaction

from editor.accounts.actors import Actor
from editor.accounts.roles import Role
from editor.problems import Refusal, not_found
from editor.runs import mailbox
from editor.runs.lookups import find_run
from editor.runs.models import Run
from editor.runs.plans import plan_for
from editor.runs.shapes import RunOut
from runtime.engine.mail import signal_mail, stop_mail
from runtime.errors import StepError
from runtime.language.data import Json
from runtime.language.values import plain


@transaction.atomic
def send_signal(actor: Actor, run_id: UUID, name: str, payload: Json, signal_id: str | None) -> RunOut:
    run = _live_run(actor, run_id)
    version_id, version_hash = Run.objects.values_list("version_id", "version__hash").get(id=run_id)
    try:
        plan_for(version_id, version_hash, {}).accept_signal(name, plain(payload))
    except StepError as error:
        raise Refusal(422, "invalid-signal", error.message) from error
    mailbox.post(run, signal_mail(name, payload, signal_id))
    return find_run(actor, run_id)


@transaction.atomic
def cancel_run(actor: Actor, run_id: UUID) -> RunOut:
    run = _live_run(actor, run_id)
    if not run.cancel_requested:
        mailbox.post(run, stop_mail())
    return find_run(actor, run_id)


def _live_run(actor: Actor, run_id: UUID) -> Run:
    actor.require(Role.EDITOR)
    run = mailbox.locked(Run.objects.visible_to(actor).filter(id=run_id))
    if run is None:
        raise not_found("run", run_id)
    if run.has_ended:
        raise Refusal(409, "run-ended", f"This run has ended: it is {run.status}.")
    return run
