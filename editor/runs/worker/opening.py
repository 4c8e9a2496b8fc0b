"""Reading a run that nobody owns, ready to drive."""

import json
from dataclasses import dataclass
from uuid import UUID

from editor.db.calls import sql
from editor.deployments.terms import Terms, terms_for
from editor.runs import admission
from editor.runs.plans import plan_for
from editor.runs.storage.commits import Claim
from editor.runs.storage.reading import folded_state
from editor.runs.worker.memory import DatabaseMemory
from runtime.engine.engine import Engine, RunSetup
from runtime.engine.pins import pinned
from runtime.engine.state import RunState
from runtime.replay.writes import confirming

# Only a queued run has anything to do, so a duplicate nudge stops here.
_QUEUED_RUN = """
    SELECT run.workspace_id, workspace.config_revision, run.version_id, version.hash,
           run.setup, run.has_journal, run.mail, run.recoveries, run.rollout_id,
           CASE WHEN run.is_limited THEN run.deployment_id END
    FROM runs_run run
    JOIN workflows_version version ON version.id = run.version_id
    JOIN accounts_workspace workspace ON workspace.id = run.workspace_id
    WHERE run.id = %s AND run.status = 'queued'
"""


@dataclass(slots=True)
class OpenRun:
    engine: Engine
    claim: Claim
    memory: DatabaseMemory
    terms: Terms | None
    config_revision: int
    snapshot_seq: int
    has_mail: bool


def open_run(run_id: str, owner: str) -> OpenRun | None:
    row = sql(_QUEUED_RUN, run_id).fetchone()
    if row is None:
        return None
    workspace_id, config_revision, version_id, version_hash, stored, has_journal, mail, recoveries, *deployed = row
    rollout_id, limited_by = deployed
    if limited_by and not admission.has_place(limited_by, run_id):
        return None
    terms = terms_for(str(rollout_id)) if rollout_id else None
    frozen = json.loads(stored)
    plan = plan_for(version_id, version_hash, frozen["pins"])
    state, snapshot_seq = folded_state(run_id, plan) if has_journal else (RunState(), 0)
    setup = RunSetup(
        run_id=str(UUID(run_id)),
        input=frozen["input"],
        context=frozen["context"],
        trigger=frozen["trigger"],
        bindings=terms.bindings if terms else frozen.get("bindings", {}),
        confirm=confirming(frozen["original"]) if "original" in frozen else None,
        stand_in=pinned(frozen["pins"]) if frozen["pins"] else None,
    )
    claim = Claim(run_id, workspace_id, version_id, owner, recoveries > 0, limited_by, frozen["callsBack"])
    memory = DatabaseMemory(workspace_id, frozen["memory"])
    return OpenRun(Engine(plan, state, setup), claim, memory, terms, config_revision, snapshot_seq, mail > 0)
