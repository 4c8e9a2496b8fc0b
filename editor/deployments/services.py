from collections.abc import Collection, Mapping

from django.db import transaction

from editor.accounts.actors import Actor
from editor.accounts.roles import Role
from editor.deployments.bindings import bound_grants, check_bindings
from editor.deployments.models import Deployment
from editor.problems import Refusal, not_found
from editor.workflows.lookups import find_workflow, published_versions
from editor.workflows.models import Version, Workflow


def find_deployment(actor: Actor, name: str) -> Deployment:
    deployment = Deployment.objects.visible_to(actor).select_related("version__workflow").filter(name=name).first()
    if deployment is None:
        raise not_found("deployment", name)
    return deployment


@transaction.atomic
def deploy(
    actor: Actor, name: str, workflow: str, number: int | None, bindings: Mapping[str, str], approving: Collection[str]
) -> Deployment:
    actor.require(Role.DEPLOYER)
    # The lock keeps the workflow from being deleted meanwhile.
    version = _find_version(find_workflow(actor, workflow, lock=True), number)
    check_bindings(actor.workspace_id, version.grants, bindings)
    grants = bound_grants(version.grants, bindings)
    _require_approval(actor, set(grants) - _approved_before(actor, name, version), approving)
    fields = {"version": version, "bindings": dict(bindings), "approved_grants": grants}
    return Deployment.objects.update_or_create(fields, workspace_id=actor.workspace_id, name=name)[0]


def _find_version(workflow: Workflow, number: int | None) -> Version:
    versions = published_versions(workflow)
    version = (versions if number is None else versions.filter(number=number)).first()
    if version is None:
        which = "published version" if number is None else f"version {number}"
        raise Refusal(404, "not-found", f'The workflow "{workflow}" has no {which}. Publish one first.')
    return version


def _approved_before(actor: Actor, name: str, version: Version) -> set[str]:
    """Approvals carry over to other versions of the same workflow, but not to another workflow."""
    earlier = Deployment.objects.visible_to(actor).filter(name=name, version__workflow=version.workflow_id).first()
    return set(earlier.approved_grants if earlier else ())


def _require_approval(actor: Actor, new_grants: set[str], approving: Collection[str]) -> None:
    if new_grants.intersection(approving):
        actor.require_person("approve grants")
    if missing := sorted(new_grants.difference(approving)):
        detail = f"These grants are not approved yet: {', '.join(missing)}. List them in `approvedGrants`."
        raise Refusal(409, "grants-not-approved", detail, grants=missing)


@transaction.atomic
def delete_deployment(actor: Actor, name: str) -> None:
    actor.require(Role.DEPLOYER)
    find_deployment(actor, name).delete()
