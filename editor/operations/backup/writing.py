"""Making a backup. It only reads, and holds up no writer."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.metadata import version
from pathlib import Path
from typing import IO, NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile

from django.conf import settings
from django.db import connection, transaction
from django.db.migrations.loader import MigrationLoader
from django.utils import timezone

from editor.connections.sealing import encrypt
from editor.operations.backup import keys, tables
from editor.operations.backup.archive import BACKUP_FORMAT, DATA, FOLDERS, MANIFEST, Manifest, Table, table_member
from editor.operations.backup.locking import files_lock
from editor.rest.problems import Refusal
from editor.server.bootstrap import require_known_migrations


class Backup(NamedTuple):
    manifest: Manifest
    missing_files: int
    """Stored files that have no content in the data folder."""
    has_wrong_key: bool


def back_up(target: IO[bytes], *, with_key: bool) -> Backup:
    reseal = keys.Resealer()  # So that one key, the one that a restore checks, opens every secret.
    with files_lock(), ZipFile(target, "w", ZIP_DEFLATED, compresslevel=3, strict_timestamps=False) as archive:
        with _snapshot():
            began, loader = timezone.now(), MigrationLoader(connection)
            require_known_migrations(loader)
            applied = sorted(loader.applied_migrations.keys() & loader.graph.nodes.keys())
            found = tables.models_of(loader.project_state(applied))
            if "files_storedfile" not in found:
                detail = "This database has never been used, so there is nothing to back up."
                raise Refusal(404, "nothing-to-back-up", f"{detail} Check DATABASE_URL or FLOWYARD_DATA.")
            written = {name: _write_table(archive, model, reseal) for name, model in sorted(found.items())}
            missing = _count_missing(found["files_storedfile"])
        # After the rows: a file is on disk before any row names it.
        manifest = Manifest(
            format=BACKUP_FORMAT,
            release=version("flowyard"),
            created_at=began,
            migrations=applied,
            tables=written,
            files=_write_files(archive),
            data_folder=str(settings.DATA_DIR),
            key_check=encrypt("flowyard"),
            secret_key=settings.SECRET_KEY if with_key else None,
        )
        archive.writestr(MANIFEST, manifest.model_dump_json(by_alias=True, indent=1))
    return Backup(manifest, missing, reseal.has_wrong_key)


@contextmanager
def _snapshot() -> Iterator[None]:
    """Every table as of one moment."""
    connection.ensure_connection()
    if connection.vendor == "sqlite":
        connection.transaction_mode = "DEFERRED"  # type: ignore[attr-defined]
    try:
        with transaction.atomic():
            if connection.vendor == "postgresql":
                connection.cursor().execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
            yield
    finally:
        connection.close()  # The next one takes SQLite's write lock up front again.


def _write_table(archive: ZipFile, model: tables.Model, reseal: keys.Resealer) -> Table:
    rows = 0
    with archive.open(table_member(model._meta.db_table), "w", force_zip64=True) as member:
        for line in tables.read_rows(model):
            member.write(reseal(line).encode())
            rows += 1
    return Table(columns=list(tables.columns_of(model)), rows=rows, last_id=tables.last_id(model))


def _count_missing(stored_file: tables.Model) -> int:
    files = stored_file._base_manager.values_list("workspace_id", "sha256").iterator()
    return sum(not Path(settings.MEDIA_ROOT, str(workspace_id), sha256).exists() for workspace_id, sha256 in files)


def _write_files(archive: ZipFile) -> int:
    count = 0
    for folder in FOLDERS:
        for path in (settings.DATA_DIR / folder).rglob("*"):
            is_half_written = folder == "files" and path.name.startswith(".")
            if path.is_file() and not is_half_written and path.parent.name != "__pycache__":
                archive.write(path, f"{DATA}{path.relative_to(settings.DATA_DIR).as_posix()}")
                count += 1
    return count
