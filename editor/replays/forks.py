"""Starting a run that inherits another's results."""

import time
from dataclasses import replace
from uuid import UUID

from django.db import transaction

from editor.accounts.actors import Actor
from editor.accounts.roles import Role
from editor.connections.catalogue import known_tools
from editor.deployments.access import require_caller, require_may_test
from editor.deployments.models import Deployment
from editor.deployments.services import managed_deployment
from editor.replays.recorded import Recorded, find_recorded
from editor.replays.shapes import ForkIn
from editor.rest.problems import Refusal
from editor.runs.lookups import find_run
from editor.runs.models import Run
from editor.runs.plans import plan_for
from editor.runs.shapes import RunOut, StartIn
from editor.runs.starting import Origin, Target, deployed_target, start
from editor.runs.storage.commits import append_events
from editor.versions.publishing import snapshot_draft
from runtime.engine.pins import pinned
from runtime.engine.state import Event
from runtime.errors import StepError
from runtime.language.data import JsonObject
from runtime.language.values import plain
from runtime.replay.forking import Edit, Fork
from runtime.replay.writes import writes_in
from runtime.times import moment


def fork(actor: Actor, original_id: UUID, run_id: UUID, body: ForkIn) -> RunOut:
    original = find_recorded(actor, original_id)
    target = _draft_target(actor, original.run) if body.draft else _same_target(actor, original.run)
    if body.is_edit and target.deployment:
        # An edit can get round any of the deployment's conditions and approvals.
        actor.require_person("edit an output in a deployment's run")
        managed_deployment(actor, target.deployment)
    started = original.recording.events[0]
    if body.draft and not _may_know_context(actor, original.run):
        started["context"] = {"user": actor.username}
    events, context = _inherited(original, target, body), dict(started["context"])
    origin = Origin(started["trigger"], context.pop("user"))
    with transaction.atomic():
        start(actor, target, run_id, StartIn(input=events[0]["input"], context=context), None, origin)
        run = Run.objects.only("setup").get(id=run_id)
        run.setup |= _also_frozen(original, is_draft=body.draft)
        run.forked_from, run.has_journal = original_id, True
        run.save(update_fields=["setup", "forked_from", "has_journal"])
        append_events(run_id.hex, events)
    return find_run(actor, run_id)


def _same_target(actor: Actor, run: Run) -> Target:
    version = run.version
    same = Target(run.workflow_id, version.id, version.hash, version.number, version.author, pins=run.setup["pins"])
    name = Deployment.objects.filter(id=run.deployment_id or 0).values_list("name", flat=True).first()
    if name is None:
        if run.rollout_id:
            raise Refusal(409, "deployment-deleted", "This run's deployment is deleted. Fork it on the draft instead.")
        require_caller(actor, None, ())
        require_may_test(actor, version.grants)
        return same
    deployed, require_open = deployed_target(actor, name)
    terms = replace(same, deployment_id=run.deployment_id, rollout_id=run.rollout_id.hex if run.rollout_id else None)
    require_open(target := replace(terms, deployment=name, is_limited=deployed.is_limited))
    return target


def _draft_target(actor: Actor, run: Run) -> Target:
    if run.workflow.deleted_at:
        raise Refusal(409, "workflow-deleted", "This run's workflow is deleted, so it has no draft.")
    version, pins = snapshot_draft(actor, run.workflow.name)
    require_may_test(actor, version.grants)
    return Target(version.workflow_id, version.id, version.hash, pins=pins if run.version.number is None else {})


def _may_know_context(actor: Actor, run: Run) -> bool:
    """A draft could spell the context out, and would act as its user. A deployer could deploy one that does."""
    is_own = run.invoker == run.setup["context"]["user"] == actor.username
    return is_own or (actor.has_role(Role.DEPLOYER) and not actor.is_agent)


def _inherited(original: Recorded, target: Target, body: ForkIn) -> list[Event]:
    plan, tools = plan_for(target.version_id, target.version_hash, target.pins), known_tools(original.run.workspace_id)
    try:
        edit = Edit(plain(body.output), body.route) if body.is_edit else None
        setup = replace(original.setup, stand_in=pinned(target.pins))
        return Fork(original.recording, plan, setup, tools, body.step).journal(moment(time.time()), edit)
    except StepError as error:
        raise Refusal(422, error.code, error.message) from error


def _also_frozen(original: Recorded, *, is_draft: bool) -> JsonObject:
    done = [*original.run.setup.get("original", ()), *writes_in(original.recording)]
    # A draft has no bindings of its own, and must not turn from the original's toolsets to others.
    return {"original": done} | (
        {"bindings": dict(original.setup.bindings)} if is_draft or not original.run.rollout_id else {}
    )
