"""What people and programs can do to a run that is under way."""

from uuid import UUID

from django.db import transaction

from editor.accounts.actors import Actor
from editor.accounts.roles import Role
from editor.audit.log import record
from editor.deployments.access import require_caller, require_manager
from editor.deployments.validation import require_unblocked
from editor.inbox.rows import announce
from editor.operations.pruning import files_of, release_files
from editor.playbooks import journal as walk_journal
from editor.rest.problems import Refusal, not_found
from editor.runs import mailbox
from editor.runs.lookups import can_see, find_run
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
    require_unblocked_run(run_id, "The signal was not taken.")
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
        if Run.objects.filter(id=run_id, workflow__kind="playbook").exists():
            walk_journal.cancel(run)
        else:
            mailbox.post(run, stop_mail())
        record(actor, "run.cancelled", run_id)
    return find_run(actor, run_id)


@transaction.atomic
def delete_run(actor: Actor, run_id: UUID) -> None:
    """With its journal and its requests."""
    actor.require(Role.DEPLOYER)
    run = _locked_run(actor, run_id)
    if not run.has_ended:
        raise Refusal(409, "run-not-ended", f"This run is {run.status}. Cancel it first.")
    if run.requests.filter(status="open", kind="in-doubt").exists():
        raise Refusal(409, "write-in-doubt", "A write of this run is still in doubt. Settle it in the inbox first.")
    require_manager(actor, Run.objects.values_list("deployment__managers", flat=True).get(id=run_id) or ())
    release_files(files_of(actor.workspace_id, [run_id]))
    run.delete()
    record(actor, "run.deleted", run_id)
    announce(actor.workspace_id)


def require_unblocked_run(run_id: UUID, consequence: str) -> None:
    """What would wake a run is held back while a tool has drifted, so that it is not spent on a call that must fail."""
    standing = Run.objects.values_list("workspace_id", "rollout_id", "workspace__config_revision").get(id=run_id)
    workspace_id, rollout_id, config_revision = standing
    if rollout_id:
        require_unblocked(workspace_id, str(rollout_id), config_revision, consequence)


def _locked_run(actor: Actor, run_id: UUID) -> Run:
    run = mailbox.locked(Run.objects.filter(id=run_id)) if can_see(actor, run_id) else None
    if run is None:
        raise not_found("run", run_id)
    return run


def _live_run(actor: Actor, run_id: UUID) -> Run:
    run = _locked_run(actor, run_id)
    name, callers = Run.objects.values_list("deployment__name", "deployment__callers").get(id=run_id)
    require_caller(actor, name, callers or ())
    if run.has_ended:
        raise Refusal(409, "run-ended", f"This run has ended: it is {run.status}.")
    return run
