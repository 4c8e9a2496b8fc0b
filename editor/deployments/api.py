from functools import partial

from ninja import Path, Router

from editor.accounts.authentication import ApiRequest
from editor.deployments import services, shapes
from editor.deployments.description import describe
from editor.deployments.shapes import DeploymentOut, RolloutOut, SecretOut, WholeDeploymentOut
from editor.deployments.showing import show_deployment, show_review, show_rollout, show_whole
from editor.deployments.supply import Supply
from editor.rest.paging import Page, paginate
from editor.workflows.lookups import find_workflow
from runtime.language.data import JsonObject
from runtime.language.document import Slug

router = Router(tags=["deployments"], by_alias=True)


@router.get("/deployments", response=Page[DeploymentOut])
def list_deployments(
    request: ApiRequest, workflow: str | None = None, cursor: str | None = None
) -> Page[DeploymentOut]:
    rows = services.deployments_for(request.actor)
    if workflow:
        rows = rows.filter(version__workflow=find_workflow(request.actor, workflow))
    return paginate(rows, cursor, order=["name"], show=partial(show_deployment, Supply(request.actor.workspace_id)))


@router.get("/deployments/{name}", response=WholeDeploymentOut)
def get_deployment(request: ApiRequest, name: str) -> WholeDeploymentOut:
    return show_whole(request.actor, services.find_deployment(request.actor, name))


@router.put("/deployments/{name}", response=WholeDeploymentOut)
def put_deployment(request: ApiRequest, name: Path[Slug], body: shapes.DeploymentIn) -> WholeDeploymentOut:
    """Points it at a version. Answers 409 while any grant is not approved."""
    return show_whole(request.actor, services.deploy(request.actor, name, body))


@router.patch("/deployments/{name}", response=WholeDeploymentOut)
def change_deployment(request: ApiRequest, name: str, body: shapes.SettingsIn) -> WholeDeploymentOut:
    return show_whole(request.actor, services.change_settings(request.actor, name, body))


@router.delete("/deployments/{name}", response={204: None})
def delete_deployment(request: ApiRequest, name: str) -> None:
    services.delete_deployment(request.actor, name)


@router.post("/deployments/{name}/review", response=shapes.ReviewOut)
def review_deployment(request: ApiRequest, name: Path[Slug], body: shapes.TargetIn) -> shapes.ReviewOut:
    """Says what deploying this would take, and changes nothing."""
    return show_review(services.review_target(request.actor, body), services.existing(request.actor, name))


@router.post("/deployments/{name}/rollback", response=WholeDeploymentOut)
def roll_back(request: ApiRequest, name: str, body: shapes.RollbackIn = shapes.RollbackIn()) -> WholeDeploymentOut:
    return show_whole(request.actor, services.roll_back(request.actor, name, body.rollout))


@router.get("/deployments/{name}/rollouts", response=Page[RolloutOut])
def list_rollouts(request: ApiRequest, name: str, cursor: str | None = None) -> Page[RolloutOut]:
    """Who deployed what, latest first."""
    rollouts = services.find_deployment(request.actor, name).rollouts.select_related("version__workflow")
    return paginate(rollouts.defer(*services.BULKY), cursor, order=["-number"], show=show_rollout)


@router.get("/deployments/{name}/callback-secret", response=SecretOut)
def get_callback_secret(request: ApiRequest, name: str) -> SecretOut:
    return SecretOut(secret=services.callback_secret(request.actor, name))


@router.post("/deployments/{name}/callback-secret", response=SecretOut)
def renew_callback_secret(request: ApiRequest, name: str) -> SecretOut:
    return SecretOut(secret=services.callback_secret(request.actor, name, renew=True))


@router.get("/deployments/{name}/openapi.json", response=JsonObject)
def describe_deployment(request: ApiRequest, name: str) -> JsonObject:
    """An OpenAPI document for starting this deployment and reading its runs, typed by its schemas."""
    if request.actor.only_runs:
        request.actor.require_scope("run", f"run:{name}")
    return describe(services.find_deployment(request.actor, name), request.build_absolute_uri("/"))
