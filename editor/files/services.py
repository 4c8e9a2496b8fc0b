"""Uploads and attachments. Each is stored once in its workspace, by SHA-256."""

import hashlib
import mimetypes
import re
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.core.files.uploadedfile import UploadedFile
from django.utils import timezone

from editor.files.models import NAME_LENGTH, StoredFile
from editor.rest.problems import Refusal
from runtime.ports import FileReference

MOST_FILE_BYTES = 25 * 2**20
UNUSED_DAYS = 7
FILE_ID = "[0-9a-f]{64}"
UNKNOWN_TYPE = "application/octet-stream"
_MEDIA_TYPE = re.compile(r"[a-z0-9.+-]{1,100}/[a-z0-9.+_-]{1,100}")


@dataclass(frozen=True, slots=True)
class Arrival:
    """A file that has its reference but is not stored yet, so that a refused delivery leaves nothing behind."""

    reference: FileReference
    content: bytes


def arrival(name: str, media_type: str | None, content: bytes) -> Arrival:
    name = "".join(filter(str.isprintable, re.split(r"[/\\]", name)[-1])).strip()[-NAME_LENGTH:] or "file"
    _require_size(name, len(content))
    media_type = (media_type or "").lower()
    if media_type == UNKNOWN_TYPE or not _MEDIA_TYPE.fullmatch(media_type):
        media_type = mimetypes.guess_type(name)[0] or UNKNOWN_TYPE
    file_id = hashlib.sha256(content).hexdigest()
    return Arrival({"fileId": file_id, "name": name, "mediaType": media_type, "size": len(content)}, content)


def uploaded(upload: "UploadedFile[Any]") -> Arrival:
    _require_size(upload.name or "", upload.size or 0)
    return arrival(upload.name or "", upload.content_type, upload.read())


def store(workspace_id: int, file: Arrival, unused_days: int | None = None) -> FileReference:
    """The content is on disk when this returns. With `unused_days`, it is deleted if nothing uses it in that time."""
    reference = file.reference
    review_at = None if unused_days is None else _midnight_after(unused_days)
    # Before looking for the content, so that a deletion under way has either finished or is called off.
    known = StoredFile.objects.filter(workspace=workspace_id, sha256=reference["fileId"])
    (known.exclude(review_at__gte=review_at) if review_at else known.exclude(review_at=None)).update(
        review_at=review_at
    )
    path = _path(workspace_id, reference["fileId"])
    if not default_storage.exists(path):
        default_storage.save(path, ContentFile(file.content))
    facts = {"name": reference["name"], "media_type": reference["mediaType"], "size": reference["size"]}
    StoredFile.objects.get_or_create(
        workspace_id=workspace_id, sha256=reference["fileId"], defaults=facts | {"review_at": review_at}
    )
    return reference


def _midnight_after(days: int) -> datetime:
    """So that a day's uploads are reviewed in one pass."""
    return (timezone.now() + timedelta(days + 1)).replace(hour=0, minute=0, second=0, microsecond=0)


def delete_content(workspace_id: int, file_id: str) -> None:
    default_storage.delete(_path(workspace_id, file_id))


def read_file(workspace_id: int, file_id: str) -> bytes | None:
    path = _path(workspace_id, file_id)
    if not (re.fullmatch(FILE_ID, file_id) and default_storage.exists(path)):
        return None
    with default_storage.open(path) as stored:
        return bytes(stored.read())


def _path(workspace_id: int, file_id: str) -> str:
    return f"{workspace_id}/{file_id}"


def _require_size(name: str, size: int) -> None:
    if size > MOST_FILE_BYTES:
        raise Refusal(
            413, "too-large", f'"{name}" is over {MOST_FILE_BYTES // 2**20} MiB, the most that a file may be.'
        )
