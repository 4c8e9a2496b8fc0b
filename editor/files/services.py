"""Uploads and attachments. Each is stored once in its workspace, by SHA-256."""

import re

from django.core.files.storage import default_storage


def read_file(workspace_id: int, file_id: str) -> bytes | None:
    path = f"{workspace_id}/{file_id}"
    if not (re.fullmatch("[0-9a-f]{64}", file_id) and default_storage.exists(path)):
        return None
    with default_storage.open(path) as stored:
        return bytes(stored.read())
