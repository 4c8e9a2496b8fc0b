"""The statements of every answer, as plain SQL: the ORM takes longer to write them than the database to answer."""

import json
from uuid import UUID

from django.conf import settings
from django.db import connection

from editor.accounts.actors import Actor
from editor.db.calls import sql
from editor.inbox.models import Request
from editor.rest.problems import not_found
from editor.runs.models import Run

_LOCK_RUN = f"""
    SELECT run.id, run.workspace_id, run.status, run.owner, run.wake_at, run.mail, run.cancel_requested,
           run.rollout_id, workspace.config_revision
    FROM runs_run run JOIN accounts_workspace workspace ON workspace.id = run.workspace_id
    WHERE run.id = (SELECT run_id FROM inbox_request WHERE id = %s AND workspace_id = %s)
    {"" if settings.EMBEDDED else "FOR UPDATE OF run"}
"""
# With the columns of `lookups.with_origin`.
_LOCK_REQUEST = f"""
    SELECT request.*, workflow.name AS workflow, workflow.summary, version.number AS version,
           deployment.name AS deployment, run.status AS run_status
    FROM inbox_request request
    JOIN runs_run run ON run.id = request.run_id
    JOIN workflows_workflow workflow ON workflow.id = run.workflow_id
    JOIN workflows_version version ON version.id = run.version_id
    LEFT JOIN deployments_deployment deployment ON deployment.id = run.deployment_id
    WHERE request.id = %s {"" if settings.EMBEDDED else "FOR UPDATE OF request"}
"""
_CHANGED = [
    field
    for field in Request._meta.concrete_fields
    if field.name in ("approvals", "approved_by", "revision", "answer", "status", "closed_at", "notify_at")
]
_SAVE = f"UPDATE inbox_request SET {', '.join(f'{field.column} = %s' for field in _CHANGED)} WHERE id = %s"


def lock(actor: Actor, request_id: UUID) -> tuple[Run, Request]:
    """The run's lock comes first everywhere. It keeps the run from letting go or ending while an answer is posted."""
    run = next(iter(Run.objects.raw(_LOCK_RUN, [request_id.hex, actor.workspace_id])), None)
    if run is None:
        raise not_found("request", request_id)
    (request,) = Request.objects.raw(_LOCK_REQUEST, [request_id.hex])
    vars(request)["summary"] = json.loads(vars(request)["summary"])
    return run, request


def save_answer(request: Request) -> None:
    sql(
        _SAVE, *(field.get_db_prep_save(getattr(request, field.name), connection) for field in _CHANGED), request.id.hex
    )
