"""The archive: a ZIP file of `manifest.json`, `tables/TABLE.jsonl`, and `data/` with files from the data folder."""

import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from typing import IO
from zipfile import BadZipFile, ZipFile

from editor.rest.problems import Refusal
from editor.rest.shapes import Out

BACKUP_FORMAT = 1
MANIFEST = "manifest.json"
DATA = "data/"
FOLDERS = ("files", "drivers", "examples")
"""What else the data folder holds is the database, the key, locks and caches."""


class Table(Out):
    columns: list[str]
    rows: int
    last_id: int | None
    """The highest that was ever given out, so that a new row cannot inherit what a deleted one left behind."""


class Manifest(Out):
    format: int
    release: str
    created_at: datetime
    migrations: list[tuple[str, str]]
    tables: dict[str, Table]
    files: int
    data_folder: str
    key_check: str
    """Encrypted as secrets are, to tell whether a key fits."""
    secret_key: str | None


def table_member(table: str) -> str:
    return f"tables/{table}.jsonl"


def data_members(archive: ZipFile) -> list[str]:
    folders = tuple(f"{DATA}{folder}/" for folder in FOLDERS)
    return [name for name in archive.namelist() if name.startswith(folders) and not name.endswith("/")]


def damaged(cause: object) -> Refusal:
    return Refusal(422, "damaged-backup", f"The file is damaged, or is not a backup: {cause}. Nothing was restored.")


def newer(release: object) -> Refusal:
    detail = f"This backup comes from a later release of Flowyard ({release}). Restore it with that one, or a newer."
    return Refusal(409, "newer-format", detail)


@contextmanager
def verified(source: IO[bytes]) -> Iterator[tuple[ZipFile, Manifest]]:
    """Reads every byte once, before anything is changed."""
    try:
        archive = ZipFile(source)
        manifest = _manifest_of(archive)
        if broken := archive.testzip():
            raise damaged(f"{broken} fails its checksum")
    # zipfile has no one exception for a bad header.
    except (BadZipFile, zlib.error, EOFError, KeyError, ValueError, RuntimeError, OSError) as error:
        raise damaged(str(error).strip('"').splitlines()[0] if str(error) else "it ends too soon") from error
    has_tables = set(archive.namelist()).issuperset(map(table_member, manifest.tables))
    if not has_tables or len(data_members(archive)) != manifest.files:
        raise damaged("tables or files are missing from it")
    with archive:
        yield archive, manifest


def _manifest_of(archive: ZipFile) -> Manifest:
    match written := json.loads(archive.read(MANIFEST)):
        case {"format": int(found)} if found > BACKUP_FORMAT:
            raise newer(written.get("release"))
    return Manifest.model_validate(written)
