"""Starting runs: of a deployment, or of a draft as a test."""

import hashlib
import json
import time
from dataclasses import dataclass, field
from functools import partial
from uuid import UUID

from django.db import connection, transaction

from editor.accounts.actors import Actor
from editor.accounts.roles import Role
from editor.celery import nudge
from editor.database import sql
from editor.problems import Refusal, not_found
from editor.runs.lookups import find_run
from editor.runs.mailbox import LOST_NUDGE_SECONDS
from editor.runs.models import Run
from editor.runs.plans import plan_for
from editor.runs.shapes import RunOut, StartIn
from editor.runs.storage.codec import as_json
from runtime.engine.conversation import no_usage
from runtime.errors import StepError
from runtime.language.data import JsonObject
from runtime.language.values import plain
from runtime.times import moment

_DEPLOYED = """
    SELECT version.workflow_id, version.id, version.hash, version.number, deployment.id, deployment.bindings
    FROM deployments_deployment deployment JOIN workflows_version version ON version.id = deployment.version_id
    WHERE deployment.workspace_id = %s AND deployment.name = %s
"""
_INSERT = """
    INSERT INTO runs_run (id, workspace_id, workflow_id, version_id, deployment_id, invoker, idempotency_key,
                          setup, created_at, status, summary, wake_at)
    VALUES (%s, %s, %s, %s, %s, %s, %s, %s, %s, 'queued', %s, %s)
    ON CONFLICT DO NOTHING
"""


@dataclass(frozen=True, slots=True)
class Target:
    workflow_id: int
    version_id: int
    version_hash: str
    number: int | None = None
    deployment_id: int | None = None
    deployment: str | None = None
    bindings: JsonObject = field(default_factory=dict)
    pins: JsonObject = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Origin:
    """What set a run off, if not its invoker's own call."""

    trigger: str
    user: str
    """Becomes `context.user`."""


def start_deployed(
    actor: Actor, name: str, run_id: UUID, body: StartIn, idempotency_key: str | None, origin: Origin | None = None
) -> RunOut:
    """A repeated key gives the first run, whatever the input."""
    actor.require(Role.EDITOR)
    row = sql(_DEPLOYED, actor.workspace_id, name).fetchone() if name.isprintable() else None
    if row is None:
        raise not_found("deployment", name)
    target = Target(row[0], row[1], row[2], row[3], row[4], name, json.loads(row[5]))
    key = idempotency_key and hashlib.sha256(idempotency_key.encode()).hexdigest()
    started = start(actor, target, run_id, body, key or None, origin)
    return started or find_run(actor, Run.objects.only("id").get(deployment_id=row[4], idempotency_key=key).id)


def start(
    actor: Actor, target: Target, run_id: UUID, body: StartIn, key: str | None, origin: Origin | None = None
) -> RunOut | None:
    """None if the key was used before."""
    if "user" in (body.context or {}):
        raise Refusal(422, "invalid-input", "context.user is set by the server, from the token. Leave it out.")
    program = plan_for(target.version_id, target.version_hash, target.pins).root
    try:
        given, context = program.accept_input(plain(body.input)), plain(body.context or {})
    except StepError as error:
        raise Refusal(422, "invalid-input", error.message) from error
    is_test = target.deployment_id is None
    origin = origin or Origin("test" if is_test else "api", actor.username)
    setup = {
        "input": given,
        "context": context | {"user": origin.user},
        "trigger": origin.trigger,
        "bindings": target.bindings,
        "pins": target.pins,
        "memory": f"draft:{target.workflow_id}" if is_test else f"deployment:{target.deployment_id}",
    }
    now, summary = time.time(), {"outcome": None, "error": None, "usage": no_usage()}
    shown = {"workflow": program.workflow.name, "version": target.number, "deployment": target.deployment}
    run = RunOut.model_validate(
        {"id": run_id, "status": "queued", "test": is_test, "created_at": moment(now), "ended_at": None}
        | summary
        | shown
    )
    whose = (
        run_id.hex,
        actor.workspace_id,
        target.workflow_id,
        target.version_id,
        target.deployment_id,
        actor.username,
    )
    created_at = connection.ops.adapt_datetimefield_value(run.created_at)
    if not sql(_INSERT, *whose, key, as_json(setup), created_at, as_json(summary), now + LOST_NUDGE_SECONDS).rowcount:
        return None
    transaction.on_commit(partial(nudge, run_id.hex))
    return run
