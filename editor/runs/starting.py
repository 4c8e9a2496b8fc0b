"""Starting runs: of a deployment, or of a draft as a test."""

import hashlib
import json
import time
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from functools import partial
from uuid import UUID

from django.db import connection, transaction

from editor.accounts.actors import Actor
from editor.accounts.holdings import holds
from editor.celery import nudge
from editor.db.calls import sql
from editor.deployments.access import require_caller
from editor.deployments.validation import require_unblocked
from editor.rest.problems import Refusal, not_found
from editor.runs.lookups import can_see, find_run
from editor.runs.mailbox import LOST_NUDGE_SECONDS
from editor.runs.models import Callback, Run
from editor.runs.plans import plan_for
from editor.runs.shapes import RunOut, StartIn
from editor.runs.storage.codec import as_json
from runtime.engine.conversation import no_usage
from runtime.engine.plan import Plan
from runtime.errors import StepError
from runtime.language.data import JsonObject
from runtime.language.values import plain
from runtime.times import moment

_DEPLOYED = """
    SELECT version.workflow_id, version.id, version.hash, version.number, version.author,
           deployment.id, deployment.rollout_id, deployment.concurrency IS NOT NULL, workflow.name,
           deployment.callers, deployment.paused, workspace.config_revision
    FROM deployments_deployment deployment
    JOIN workflows_version version ON version.id = deployment.version_id
    JOIN workflows_workflow workflow ON workflow.id = version.workflow_id
    JOIN accounts_workspace workspace ON workspace.id = deployment.workspace_id
    WHERE deployment.workspace_id = %s AND deployment.name = %s
"""
_INSERT = """
    INSERT INTO runs_run (id, workspace_id, workflow_id, version_id, deployment_id, rollout_id, is_limited, invoker,
                          idempotency_key, setup, created_at, status, summary, wake_at)
    VALUES (%s, %s, %s, %s, %s, %s, %s, %s, %s, %s, %s, 'queued', %s, %s)
    ON CONFLICT DO NOTHING
"""


@dataclass(frozen=True, slots=True)
class Target:
    workflow_id: int
    version_id: int
    version_hash: str
    number: int | None = None
    author: str | None = None
    deployment_id: int | None = None
    rollout_id: UUID | str | None = None
    is_limited: bool = False
    workflow: str | None = None
    """Its name today, which its version may not have."""
    deployment: str | None = None
    pins: JsonObject = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Origin:
    """What set a run off, if not its invoker's own call."""

    trigger: str
    user: str
    """Becomes `context.user`."""
    invoker: str | None = None
    """Whose `invoker` grants count, if not the actor's."""


def start_deployed(
    actor: Actor, name: str, run_id: UUID, body: StartIn, idempotency_key: str | None, origin: Origin | None = None
) -> RunOut:
    """A repeated key gives the first run, whatever the input and however the deployment stands by now."""
    target, require_open = deployed_target(actor, name)
    key = hashlib.sha256(idempotency_key.encode()).hexdigest() if idempotency_key else None
    if key and (first := _run_with_key(actor, target, key)):
        return first
    require_open(target)
    started = start(actor, target, run_id, body, key, origin) or _run_with_key(actor, target, key)
    assert started
    return started


def deployed_target(actor: Actor, name: str) -> tuple[Target, Callable[[Target], None]]:
    """What the deployment points at, if the actor may run it, and a check that it takes new runs of some target."""
    row = sql(_DEPLOYED, actor.workspace_id, name).fetchone() if name.isprintable() else None
    if row is None:
        raise not_found("deployment", name)
    *aim, callers, is_paused, config_revision = row
    require_caller(actor, name, json.loads(callers))

    def require_open(target: Target) -> None:
        if is_paused:
            raise Refusal(409, "paused", f'The deployment "{name}" is paused. Resume it to start runs.')
        require_unblocked(actor.workspace_id, str(target.rollout_id), config_revision, "No run was started.")

    return replace(Target(*aim), deployment=name), require_open


def _run_with_key(actor: Actor, target: Target, key: str | None) -> RunOut | None:
    first = Run.objects.filter(deployment=target.deployment_id, idempotency_key=key).only("id").first()
    if first and not can_see(actor, first.id):
        raise Refusal(409, "key-taken", "Another caller has used this Idempotency-Key. Choose another.")
    return find_run(actor, first.id) if first else None


def start(
    actor: Actor, target: Target, run_id: UUID, body: StartIn, key: str | None, origin: Origin | None = None
) -> RunOut | None:
    """None if the key was used before."""
    plan = plan_for(target.version_id, target.version_hash, target.pins)
    invoker = (origin and origin.invoker) or actor.username
    require_holders(plan, actor.workspace_id, invoker, target.author or actor.username)
    is_test, now = target.number is None, time.time()
    setup = _setup(plan, target, body, origin or Origin("test" if is_test else "api", actor.username))
    summary = {"outcome": None, "error": None, "usage": no_usage()}
    shown = {
        "workflow": target.workflow or plan.root.workflow.name,
        "version": target.number,
        "deployment": target.deployment,
    }
    standing = {"id": run_id, "status": "queued", "test": is_test, "created_at": moment(now), "ended_at": None}
    run = RunOut.model_validate(standing | summary | shown)
    whose = (run_id.hex, actor.workspace_id, target.workflow_id, target.version_id, target.deployment_id)
    terms = (target.rollout_id, target.is_limited, invoker, key, as_json(setup))
    state = (connection.ops.adapt_datetimefield_value(run.created_at), as_json(summary), now + LOST_NUDGE_SECONDS)
    with transaction.atomic() if body.callback_url else nullcontext():
        if not sql(_INSERT, *whose, *terms, *state).rowcount:
            return None
        if body.callback_url:
            Callback.objects.create(run_id=run_id, url=str(body.callback_url))
    transaction.on_commit(partial(nudge, run_id.hex))
    return run


def require_holders(plan: Plan, workspace_id: int, invoker: str, creator: str) -> None:
    for program in (plan.root, *plan.programs.values()):
        for needed in program.workflow.permissions.grants:
            person = invoker if needed.source == "invoker" else creator
            if not holds(workspace_id, person, needed.grant):
                cause = f'"{program.workflow.name}" needs its {needed.source}, {person}, to hold "{needed.grant}".'
                raise Refusal(403, "grant-not-held", f"{cause} An admin can add them to a group that holds it.")


def _setup(plan: Plan, target: Target, body: StartIn, origin: Origin) -> JsonObject:
    if "user" in (body.context or {}):
        raise Refusal(422, "invalid-input", "context.user is set by the server, from the token. Leave it out.")
    if body.callback_url and target.deployment_id is None:
        raise Refusal(422, "invalid-input", "Only a deployment can sign a callback. Leave callbackUrl out.")
    try:
        given, context = plan.root.accept_input(plain(body.input)), plain(body.context or {})
    except StepError as error:
        raise Refusal(422, "invalid-input", error.message) from error
    return {
        "input": given,
        "context": context | {"user": origin.user},
        "trigger": origin.trigger,
        "pins": target.pins,
        "memory": f"deployment:{target.deployment_id}" if target.deployment_id else f"draft:{target.workflow_id}",
        "callsBack": body.callback_url is not None,
    }
