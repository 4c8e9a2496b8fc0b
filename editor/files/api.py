from typing import Annotated

from django.http import HttpResponse
from django.utils.http import content_disposition_header
from ninja import File, Path, Query, Router, Status
from ninja.files import UploadedFile
from pydantic import Field

from editor.accounts.actors import Actor
from editor.accounts.authentication import ApiRequest
from editor.accounts.roles import Role
from editor.accounts.scopes import RUN
from editor.deployments.models import Deployment
from editor.files import services
from editor.files.models import NAME_LENGTH, StoredFile
from editor.rest.problems import not_found
from editor.rest.shapes import Out
from runtime.ports import FileReference

router = Router(tags=["files"], by_alias=True)

_PICTURES = ("image/png", "image/jpeg", "image/gif", "image/webp")
"""Only these keep their type, so that an `img` can show them and nothing else can run as a page, script or style."""
_BYTES = {"content": {"*/*": {"schema": {"type": "string", "format": "binary"}}}}


class FileOut(Out):
    file_id: str = Field(description="The SHA-256 of the content.")
    name: str
    media_type: str
    size: int


@router.post("/files", response={201: FileOut})
def upload_file(request: ApiRequest, file: File[UploadedFile]) -> Status[FileReference]:
    """Stores a file of at most 25 MiB. The reply is what a field with `format: file` takes."""
    _require_use_for_files(request.actor)
    return Status(201, services.store(request.actor.workspace_id, services.uploaded(file), services.UNUSED_DAYS))


def _require_use_for_files(actor: Actor) -> None:
    """Whoever can fill in a form or start a run. Of the viewers, those are the callers of a deployment."""
    actor.require_scope(RUN, *(scope for scope in actor.scopes if scope != "read"))
    if actor.has_role(Role.APPROVER):
        return
    callers = Deployment.objects.visible_to(actor).values_list("callers", flat=True)
    if all(set(names).isdisjoint(actor.names) for names in callers):
        actor.require_role(Role.APPROVER)


@router.get("/files/{file_id}", openapi_extra={"responses": {200: {"description": "The content", **_BYTES}}})
def download_file(
    request: ApiRequest,
    file_id: Annotated[str, Path(pattern=f"^{services.FILE_ID}$")],
    name: Annotated[str, Query("", max_length=NAME_LENGTH, description="The name to save it under.")] = "",
) -> HttpResponse:
    """Always as an attachment."""
    row = StoredFile.objects.visible_to(request.actor).filter(sha256=file_id).first()
    if row is None or (content := services.read_file(row.workspace_id, file_id)) is None:
        raise not_found("file", file_id)
    headers = {
        "Content-Type": row.media_type if row.media_type in _PICTURES else services.UNKNOWN_TYPE,
        "Content-Disposition": content_disposition_header(True, name if name and name.isprintable() else row.name),
        "Content-Security-Policy": "sandbox; default-src 'none'",
        "Cache-Control": "private, max-age=3600",
    }
    return HttpResponse(content, headers=headers)
