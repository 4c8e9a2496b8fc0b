"""What deploying would take: the grants to approve, and whatever is in the way."""

from collections.abc import Mapping
from dataclasses import dataclass

from editor.connections.listing import refresh_tool_lists
from editor.deployments.models import Deployment
from editor.deployments.supply import Supply
from editor.deployments.terms import Grant, Terms
from editor.deployments.validation import Obstacle, misbindings, shortages
from editor.deployments.walking import terms_wanted
from editor.workflows.models import Version

_MAY_BE_STALE = ("missing-tool", "unlisted-toolset", "tool-drift")


@dataclass(frozen=True, slots=True)
class Review:
    version: Version
    terms: Terms
    problems: list[Obstacle]

    @property
    def errors(self) -> list[Obstacle]:
        return [problem for problem in self.problems if problem.severity == "error"]

    def unapproved(self, deployment: Deployment | None) -> dict[str, str]:
        """Each grant that asks for more than the deployment has now, and in what way."""
        approved = self.approved(deployment)
        reasons = {text: grant.beyond(approved.get(text)) for text, grant in self.terms.grants.items()}
        return {text: reason for text, reason in reasons.items() if reason}

    def approved(self, deployment: Deployment | None) -> Mapping[str, Grant]:
        """Approvals carry over to other versions of the same workflow, but not to another workflow."""
        is_same_workflow = deployment and deployment.version.workflow_id == self.version.workflow_id
        return Terms.of(deployment.rollout).grants if deployment and is_same_workflow else {}


def review(version: Version, bindings: Mapping[str, str], model_roles: Mapping[str, str]) -> Review:
    """A toolset is asked afresh before it is blamed, so this must not run inside a transaction."""
    first = _from_stored_lists(version, bindings, model_roles)
    suspects = {
        first.terms.grants[problem.grant].name.partition("/")[0]
        for problem in first.problems
        if problem.grant and problem.code in _MAY_BE_STALE
    }
    if not suspects:
        return first
    refresh_tool_lists(version.workspace_id, suspects)
    return _from_stored_lists(version, bindings, model_roles)


def _from_stored_lists(version: Version, bindings: Mapping[str, str], model_roles: Mapping[str, str]) -> Review:
    supply = Supply(version.workspace_id)
    terms = terms_wanted(version, bindings, model_roles, supply)
    return Review(version, terms, list(misbindings(version.grants, terms, supply)) or shortages(terms, supply))
