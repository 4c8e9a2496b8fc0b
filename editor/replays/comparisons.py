"""Replaying a deployment's latest runs on a version that is about to be deployed."""

import asyncio

from editor.accounts.actors import Actor
from editor.connections.catalogue import known_tools
from editor.deployments.services import managed_deployment
from editor.replays.recorded import recorded, with_versions
from editor.replays.shapes import DivergenceOut, ReplayedOut, ReplayIn, ReplayOut
from editor.rest.problems import Refusal
from editor.runs.models import Run
from editor.runs.plans import plan_for
from editor.versions.publishing import find_version
from editor.workflows.lookups import find_workflow
from runtime.language.values import as_text
from runtime.language.wording import excerpt
from runtime.replay.comparing import Comparison, Divergence

MOST_DIVERGENCES = 10
LONGEST_VALUE = 4000


def replay_latest(actor: Actor, name: str, wanted: ReplayIn) -> ReplayOut:
    deployment = managed_deployment(actor, name)
    version = find_version(find_workflow(actor, wanted.workflow), wanted.version)
    plan, tools = plan_for(version.id, version.hash, {}), known_tools(actor.workspace_id)
    runs = Run.objects.filter(deployment=deployment, workflow=version.workflow_id, forked_from=None)
    replayed = []
    for run in with_versions(runs).exclude(status__in=("queued", "running")).order_by("-created_at")[: wanted.runs]:
        try:
            past = recorded(run)
            found = asyncio.run(Comparison(past.recording, plan, past.bound(wanted.bindings), tools).divergences())
        except Refusal as refusal:
            found = [Divergence("history", None, refusal.detail)]
        facts = {"run": run.id, "version": run.version.number, "divergences": map(shown, found[:MOST_DIVERGENCES])}
        replayed.append(ReplayedOut.model_validate(vars(run) | facts))
    return ReplayOut(version=version.number, diverged=sum(bool(each.divergences) for each in replayed), runs=replayed)


def shown(divergence: Divergence) -> DivergenceOut:
    out = DivergenceOut.model_validate(divergence)
    for side in ("then", "now"):
        if len(text := as_text(getattr(out, side))) > LONGEST_VALUE:
            setattr(out, side, excerpt(text, LONGEST_VALUE))
    return out
