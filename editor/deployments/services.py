from collections.abc import Collection

from django.db import transaction
from django.db.models import QuerySet

from editor.accounts.actors import Actor
from editor.accounts.models import Workspace
from editor.accounts.roles import Role
from editor.audit.log import record
from editor.connections.sealing import UnreadableSecret
from editor.deployments.access import require_known, require_manager
from editor.deployments.models import SECRET_IS_LOST, Deployment, Rollout, new_callback_secret
from editor.deployments.reviewing import Review, review
from editor.deployments.shapes import DeploymentIn, SettingsIn, TargetIn
from editor.deployments.supply import Supply
from editor.deployments.terms import Terms
from editor.deployments.validation import refusal_for, shortages
from editor.rest.problems import Refusal, not_found
from editor.runs import admission
from editor.versions.publishing import find_version
from editor.workflows.lookups import find_workflow, require_workflow
from editor.workflows.models import Workflow

BULKY = ("version__document", "version__children", "version__tools", "version__workflow__document")


def deployments_for(actor: Actor) -> QuerySet[Deployment]:
    rows = Deployment.objects.visible_to(actor).select_related("version__workflow", "rollout")
    return rows.defer("callback_secret", *BULKY)


def existing(actor: Actor, name: str) -> Deployment | None:
    return deployments_for(actor).filter(name=name).first() if name.isprintable() else None


def find_deployment(actor: Actor, name: str) -> Deployment:
    if (deployment := existing(actor, name)) is None:
        raise not_found("deployment", name)
    return deployment


def managed_deployment(actor: Actor, name: str) -> Deployment:
    deployment = find_deployment(actor, name)
    require_manager(actor, deployment.managers)
    return deployment


def review_target(actor: Actor, target: TargetIn) -> Review:
    actor.require(Role.DEPLOYER)
    return review(find_version(_in_use(actor, target.workflow), target.version), target.bindings, target.models)


def _in_use(actor: Actor, name: str, *, lock: bool = False) -> Workflow:
    if (workflow := find_workflow(actor, name, lock=lock)).archived:
        raise Refusal(409, "archived", f'The workflow "{name}" is archived. Restore it to deploy it.')
    return require_workflow(workflow, "deployed")


def deploy(actor: Actor, name: str, target: DeploymentIn) -> Deployment:
    reviewed = review_target(actor, target)
    if target.digest not in (None, reviewed.terms.digest):
        raise Refusal(409, "grants-changed", "A tool or its policy has changed since your review. Review it again.")
    with transaction.atomic():
        deployment = _locked(actor, name, reviewed)
        _require_approval(actor, reviewed.unapproved(deployment), target.approved_grants)
        if deployment and (deployment.version, Terms.of(deployment.rollout)) == (reviewed.version, reviewed.terms):
            return deployment
        previous = deployment.rollout if deployment else None
        return _roll_out(
            actor, deployment or Deployment(workspace_id=actor.workspace_id, name=name), reviewed, previous
        )


@transaction.atomic
def roll_back(actor: Actor, name: str, number: int | None) -> Deployment:
    """To an earlier rollout, on the terms that were approved for it. By default to the one before this."""
    _lock_deployments(actor)
    deployment = managed_deployment(actor, name)
    earlier = deployment.rollout.previous if number is None else deployment.rollouts.filter(number=number).first()
    if earlier is None:
        raise Refusal(409, "nothing-earlier", f'"{name}" has no such earlier rollout. Deploy a version instead.')
    terms = Terms.of(earlier)
    reviewed = Review(earlier.version, terms, shortages(terms, Supply(actor.workspace_id)))
    _locked(actor, name, reviewed)
    if reviewed.unapproved(deployment):
        actor.require_person("roll back to wider grants")
    return _roll_out(actor, deployment, reviewed, earlier.previous, is_rollback=True)


def _lock_deployments(actor: Actor) -> None:
    """The workspace's row, since a new deployment has none of its own yet."""
    Workspace.objects.select_for_update(no_key=True).get(pk=actor.workspace_id)


def _locked(actor: Actor, name: str, reviewed: Review) -> Deployment | None:
    """The deployment as it is now, if the actor may point it at what was reviewed."""
    _lock_deployments(actor)
    deployment = existing(actor, name)
    require_manager(actor, deployment.managers if deployment else ())
    # The lock keeps the workflow from being archived or deleted meanwhile.
    if _in_use(actor, reviewed.version.workflow.name, lock=True) != reviewed.version.workflow:
        raise not_found("workflow", reviewed.version.workflow.name)
    if errors := reviewed.errors:
        raise refusal_for(422, errors[0].code, "", errors)
    return deployment


def _require_approval(actor: Actor, unapproved: dict[str, str], approving: Collection[str]) -> None:
    if unapproved.keys() & set(approving):
        actor.require_person("approve grants")
    if missing := [text for text in unapproved if text not in approving]:
        detail = f"These grants are not approved yet: {', '.join(missing)}. List them in `approvedGrants`."
        raise Refusal(409, "grants-not-approved", detail, grants=missing)


def _roll_out(
    actor: Actor, deployment: Deployment, reviewed: Review, previous: Rollout | None, *, is_rollback: bool = False
) -> Deployment:
    terms, approved = reviewed.terms, sorted(reviewed.unapproved(deployment if deployment.pk else None))
    deployment.version = reviewed.version
    deployment.rollout = Rollout.objects.create(
        workspace_id=actor.workspace_id,
        number=deployment.rollout.number + 1 if deployment.pk else 1,
        version=reviewed.version,
        bindings=terms.bindings,
        model_roles=terms.model_roles,
        grants={text: grant.model_dump(exclude_defaults=True) for text, grant in terms.grants.items()},
        previous=previous,
        is_rollback=is_rollback,
        author=actor.username,
    )
    deployment.save()
    deployment.rollouts.add(deployment.rollout)
    what = {"workflow": reviewed.version.workflow.name, "version": reviewed.version.number, "approved": approved}
    record(actor, "deployment.rolled-back" if is_rollback else "deployment.deployed", deployment.name, **what)
    return deployment


@transaction.atomic
def change_settings(actor: Actor, name: str, settings: SettingsIn) -> Deployment:
    _lock_deployments(actor)
    deployment, changes = managed_deployment(actor, name), settings.model_dump(exclude_unset=True)
    for field in changes.keys() & {"callers", "managers"}:
        actor.require_person("change who may use a deployment")
        require_known(actor, field, set(changes[field]) - set(getattr(deployment, field)))
    vars(deployment).update(changes)
    # Nobody shuts themselves out by mistake.
    require_manager(actor, deployment.managers)
    deployment.save()
    record(actor, "deployment.changed", name, **settings.model_dump(mode="json", by_alias=True, exclude_unset=True))
    if "concurrency" in changes:
        admission.follow_limit(deployment)
    return deployment


@transaction.atomic
def callback_secret(actor: Actor, name: str, *, renew: bool = False) -> str:
    deployment = managed_deployment(actor, name)
    if renew:
        deployment.callback_secret = new_callback_secret()
        deployment.save(update_fields=["callback_secret"])
        record(actor, "deployment.secret-renewed", name)
    try:
        return str(deployment.callback_secret)
    except UnreadableSecret:
        raise Refusal(409, "unreadable-secret", SECRET_IS_LOST) from None


@transaction.atomic
def delete_deployment(actor: Actor, name: str) -> None:
    _lock_deployments(actor)
    managed_deployment(actor, name).delete()
    record(actor, "deployment.deleted", name)
