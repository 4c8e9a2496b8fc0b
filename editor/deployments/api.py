from datetime import datetime

from ninja import Path, Router
from pydantic import Field

from editor.accounts.authentication import ApiRequest
from editor.deployments import services
from editor.deployments.models import Deployment
from editor.paging import Page, paginate
from editor.shapes import In, Out
from runtime.language.document import Slug

router = Router(tags=["deployments"], by_alias=True)


class DeploymentIn(In):
    workflow: str
    version: int | None = Field(None, description="By default the latest.")
    bindings: dict[str, str] = Field({}, description="From the workflow's toolset names to configured toolsets.")
    approved_grants: list[str] = []


class DeploymentOut(Out):
    name: str
    workflow: str
    version: int
    bindings: dict[str, str]
    approved_grants: list[str]
    updated_at: datetime


@router.get("/deployments", response=Page[DeploymentOut])
def list_deployments(request: ApiRequest, cursor: str | None = None) -> Page[DeploymentOut]:
    rows = Deployment.objects.visible_to(request.actor).select_related("version__workflow")
    light = rows.defer("version__document", "version__children", "version__workflow__document")
    return paginate(light, cursor, order=["name"], show=_deployment)


@router.get("/deployments/{name}", response=DeploymentOut)
def get_deployment(request: ApiRequest, name: str) -> DeploymentOut:
    return _deployment(services.find_deployment(request.actor, name))


@router.put("/deployments/{name}", response=DeploymentOut)
def put_deployment(request: ApiRequest, name: Path[Slug], body: DeploymentIn) -> DeploymentOut:
    deployed = services.deploy(request.actor, name, body.workflow, body.version, body.bindings, body.approved_grants)
    return _deployment(deployed)


@router.delete("/deployments/{name}", response={204: None})
def delete_deployment(request: ApiRequest, name: str) -> None:
    services.delete_deployment(request.actor, name)


def _deployment(deployment: Deployment) -> DeploymentOut:
    return DeploymentOut(
        name=deployment.name,
        workflow=deployment.version.workflow.name,
        version=deployment.version.number,
        bindings=deployment.bindings,
        approved_grants=deployment.approved_grants,
        updated_at=deployment.updated_at,
    )
