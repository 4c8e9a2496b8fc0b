"""Local files as a run's input."""

import hashlib
import mimetypes
from pathlib import Path

from editor.cli.output import CommandError
from providers.models.attachments import MOST_BYTES
from runtime.language.data import Json, JsonObject
from runtime.ports import FileReference


class Attached:
    """From `--attach FIELD=PATH`. The content stays in memory, and only references go into the run."""

    def __init__(self, options: list[str]) -> None:
        self._contents: dict[str, bytes] = {}
        self._fields: dict[str, list[FileReference]] = {}
        for option in options:
            field, _, path = option.partition("=")
            if not (field and path):
                raise CommandError("invalid-input", f"--attach {option}: write it as FIELD=PATH, such as scan=a.pdf.")
            self._fields.setdefault(field, []).append(self._add(Path(path).expanduser()))

    def _add(self, path: Path) -> FileReference:
        try:
            with path.open("rb") as file:
                content = file.read(MOST_BYTES + 1)
        except OSError as error:
            raise CommandError("invalid-input", f"--attach: {path} cannot be read ({error.strerror}).") from None
        if len(content) > MOST_BYTES:
            raise CommandError("invalid-input", f"--attach: {path} is over the limit of {MOST_BYTES // 2**20} MiB.")
        file_id = hashlib.sha256(content).hexdigest()
        self._contents[file_id] = content
        media_type = mimetypes.guess_type(path)[0] or "application/octet-stream"
        return {"fileId": file_id, "name": path.name, "mediaType": media_type, "size": len(content)}

    def added_to(self, given: Json, schema: JsonObject | None) -> Json:
        """A field is a list if it is named twice, or if the input's schema says so."""
        if not self._fields:
            return given
        if not isinstance(given, dict):
            raise CommandError("invalid-input", "With --attach, --input must be a JSON object.")
        declared = (schema or {}).get("properties", {})
        lists = {name for name, shape in declared.items() if isinstance(shape, dict) and "items" in shape}
        return given | {name: files if files[1:] or name in lists else files[0] for name, files in self._fields.items()}

    async def read(self, file_id: str) -> bytes | None:
        return self._contents.get(file_id)
