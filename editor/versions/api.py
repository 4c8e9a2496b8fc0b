from datetime import datetime
from typing import Literal

from ninja import Query, Router, Status
from pydantic import Field

from editor.accounts.authentication import ApiRequest
from editor.rest.paging import Page, paginate
from editor.rest.shapes import In, Out, Text
from editor.versions import publishing
from editor.versions.diffing import Difference, difference
from editor.workflows.lookups import find_workflow, published_versions
from editor.workflows.models import Version, Workflow
from runtime.language.data import JsonObject
from runtime.language.loader import content_hash

router = Router(tags=["versions"], by_alias=True)

Side = int | Literal["draft"]


class PublishIn(In):
    message: Text = Field("", max_length=2000, description="What has changed, and why.")
    despite_tests: bool = Field(False, description="Publish even if tests fail. The version's message then says so.")


class RestoreIn(In):
    revision: int | None = Field(None, description="If given, the draft must still be at this revision.")


class RestoredOut(Out):
    name: str
    revision: int


class VersionOut(Out):
    workflow: str
    number: int
    version: int = Field(description="The same as `number`, under the name that a deployment takes it by.")
    hash: str
    message: str
    author: str
    grants: list[str]
    created_at: datetime


class WholeVersionOut(VersionOut):
    document: JsonObject
    children: JsonObject = Field(description="By name, the document of each workflow that it calls.")
    tools: JsonObject = Field(description="By name, the schemas and outcomes that its tools had.")


@router.post("/workflows/{name}/versions", response={201: VersionOut, 200: VersionOut})
def publish_version(request: ApiRequest, name: str, body: PublishIn = PublishIn()) -> Status[JsonObject]:
    """Answers 200 with the latest version if nothing that affects a run has changed since."""
    version, is_new = publishing.publish(request.actor, name, body.message, despite_tests=body.despite_tests)
    return Status(201 if is_new else 200, _shown(version))


@router.get("/workflows/{name}/versions", response=Page[VersionOut])
def list_versions(request: ApiRequest, name: str, cursor: str | None = None) -> Page[JsonObject]:
    versions = published_versions(find_workflow(request.actor, name)).defer("document", "children", "tools")
    return paginate(versions, cursor, order=["-number"], show=_shown)


@router.get("/workflows/{name}/versions/{int:number}", response=WholeVersionOut)
def get_version(request: ApiRequest, name: str, number: int) -> JsonObject:
    return _shown(publishing.find_version(find_workflow(request.actor, name), number))


@router.post("/workflows/{name}/versions/{int:number}/restore", response=RestoredOut)
def restore_version(request: ApiRequest, name: str, number: int, body: RestoreIn = RestoreIn()) -> Workflow:
    """Replaces the draft with this version."""
    return publishing.restore(request.actor, name, number, body.revision)


@router.get("/workflows/{name}/diff", response=Difference)
def get_difference(request: ApiRequest, name: str, before: Query[Side], after: Query[Side] = "draft") -> Difference:
    """Each side is a version's number, or `draft`."""
    workflow = find_workflow(request.actor, name)
    # A draft pins nothing yet, so only two versions are compared by what they pin.
    documents = (_side(workflow, side, with_pinned="draft" not in (before, after)) for side in (before, after))
    return difference(next(documents), next(documents), (f"{name}@{before}", f"{name}@{after}"))


def _side(workflow: Workflow, side: Side, *, with_pinned: bool) -> JsonObject:
    if side == "draft":
        return dict(workflow.document)
    version = publishing.find_version(workflow, side)
    children = {name: content_hash(child)[:12] for name, child in version.children.items()}
    return dict(version.document) | ({"children": children, "tools": version.tools} if with_pinned else {})


def _shown(version: Version) -> JsonObject:
    return vars(version) | {"workflow": version.workflow.name, "version": version.number}
