from datetime import datetime

from ninja import Router, Status
from pydantic import Field

from editor.accounts.authentication import ApiRequest
from editor.paging import Page, paginate
from editor.shapes import Out
from editor.versions import publishing
from editor.workflows.lookups import find_workflow, published_versions
from editor.workflows.models import Version

router = Router(tags=["versions"], by_alias=True)


class VersionOut(Out):
    workflow: str
    number: int
    version: int = Field(description="The same as `number`, under the name that a deployment takes it by.")
    hash: str
    grants: list[str]
    created_at: datetime


@router.post("/workflows/{name}/versions", response={201: VersionOut, 200: VersionOut})
def publish_version(request: ApiRequest, name: str) -> Status[VersionOut]:
    """Answers 200 with the latest version if nothing that affects a run has changed since."""
    version, is_new = publishing.publish(request.actor, name)
    return Status(201 if is_new else 200, _version(version))


@router.get("/workflows/{name}/versions", response=Page[VersionOut])
def list_versions(request: ApiRequest, name: str, cursor: str | None = None) -> Page[VersionOut]:
    versions = published_versions(find_workflow(request.actor, name)).defer("document", "children")
    return paginate(versions, cursor, order=["-number"], show=_version)


def _version(version: Version) -> VersionOut:
    return VersionOut(
        workflow=version.workflow.name,
        number=version.number,
        version=version.number,
        hash=version.hash,
        grants=version.grants,
        created_at=version.created_at,
    )
