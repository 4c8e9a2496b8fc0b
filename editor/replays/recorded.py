"""A stored run, read for playing again."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from uuid import UUID

from django.db.models import QuerySet

from editor.accounts.actors import Actor
from editor.deployments.terms import terms_for
from editor.rest.problems import Refusal, not_found
from editor.runs.lookups import visible_runs
from editor.runs.models import Run
from editor.runs.plans import plan_for
from editor.runs.storage.reading import read_events
from editor.workflows.lookups import live_workflows
from editor.workflows.models import Workflow
from runtime.engine.engine import RunSetup
from runtime.replay.recording import Recording

MOST_EVENTS = 200_000


@dataclass(frozen=True, slots=True)
class Recorded:
    run: Run
    recording: Recording
    setup: RunSetup

    def bound(self, bindings: Mapping[str, str]) -> RunSetup:
        return replace(self.setup, bindings=bindings)


def with_versions(runs: QuerySet[Run]) -> QuerySet[Run]:
    bulky = ("output", "version__document", "version__children", "version__tools", "workflow__document")
    return runs.select_related("version", "workflow").defer(*bulky)


def find_recorded(actor: Actor, run_id: UUID) -> Recorded:
    if (run := with_versions(visible_runs(actor)).filter(id=run_id).first()) is None:
        raise not_found("run", run_id)
    return recorded(run)


def recorded(run: Run) -> Recorded:
    events = read_events(run.id.hex, limit=MOST_EVENTS + 1)
    if not events:
        raise Refusal(409, "not-started", "This run has not started yet, so there is nothing to go by.")
    if len(events) > MOST_EVENTS:
        raise Refusal(413, "too-long", f"A run of over {MOST_EVENTS:,} events cannot be played again.")
    bindings = terms_for(str(run.rollout_id)).bindings if run.rollout_id else run.setup.get("bindings", {})
    plan = plan_for(run.version_id, run.version.hash, run.setup["pins"])
    return Recorded(run, Recording.of(plan, events), RunSetup(str(run.id), bindings=bindings))


def locked_workflow(run: Run, wanted_for: str) -> Workflow:
    """`wanted_for` is what of it the caller needs, such as "draft"."""
    workflow = live_workflows(run.workspace_id).select_for_update().filter(id=run.workflow_id).first()
    if workflow is None:
        raise Refusal(409, "workflow-deleted", f"This run's workflow is deleted, so it has no {wanted_for}.")
    return workflow
