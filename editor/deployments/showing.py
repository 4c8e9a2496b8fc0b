"""Deployments as the API gives them."""

from collections.abc import Callable

from editor.accounts.actors import Actor
from editor.deployments.access import require_caller, require_manager
from editor.deployments.models import Deployment, Rollout
from editor.deployments.reviewing import Review
from editor.deployments.shapes import DeploymentOut, ReviewedGrant, ReviewOut, RolloutOut, WholeDeploymentOut
from editor.deployments.supply import Supply
from editor.deployments.terms import Terms
from editor.deployments.validation import shortages
from editor.rest.problems import Refusal
from editor.workflows.models import Version
from providers.config.toolsets import STD
from runtime.language.data import JsonObject


def show_deployment(supply: Supply, deployment: Deployment) -> DeploymentOut:
    problems = shortages(Terms.of(deployment.rollout), supply)
    standing = {"problems": problems, "blocked": any(problem.blocks_runs for problem in problems)}
    return DeploymentOut.model_validate(vars(deployment) | _terms(deployment.rollout, deployment.version) | standing)


def show_whole(actor: Actor, deployment: Deployment) -> WholeDeploymentOut:
    previous = deployment.rollout.previous
    return WholeDeploymentOut(
        **vars(show_deployment(Supply(actor.workspace_id), deployment)),
        grants=list(Terms.of(deployment.rollout).grants.values()),
        input_schema=deployment.version.document.get("inputSchema"),
        rollback_to=previous.version.number if previous else None,
        rollback_rollout=previous.number if previous else None,
        can_manage=_passes(lambda: require_manager(actor, deployment.managers)),
        can_run=_passes(lambda: require_caller(actor, deployment.name, deployment.callers)),
    )


def show_rollout(rollout: Rollout) -> RolloutOut:
    return RolloutOut.model_validate(vars(rollout) | _terms(rollout, rollout.version))


def show_review(reviewed: Review, deployment: Deployment | None) -> ReviewOut:
    version, grants, unapproved = reviewed.version, reviewed.terms.grants, reviewed.unapproved(deployment)
    supply = Supply(version.workspace_id)
    return ReviewOut(
        exists=deployment is not None,
        workflow=version.workflow.name,
        version=version.number,
        hash=version.hash,
        grants=[ReviewedGrant(**vars(grant), needs_approval=unapproved.get(text)) for text, grant in grants.items()],
        digest=reviewed.terms.digest,
        dropped=[text for text in (deployment.rollout.grants if deployment else ()) if text not in grants],
        problems=reviewed.problems,
        toolsets=sorted(supply.toolsets.keys() - {STD}),
        model_roles=sorted(supply.model_roles),
    )


def _terms(rollout: Rollout, version: Version) -> JsonObject:
    return {
        "workflow": version.workflow.name,
        "version": version.number,
        "hash": version.hash,
        "message": version.message,
        "bindings": rollout.bindings,
        "models": rollout.model_roles,
        "approved_grants": list(rollout.grants),
    }


def _passes(check: Callable[[], None]) -> bool:
    try:
        check()
    except Refusal:
        return False
    return True
