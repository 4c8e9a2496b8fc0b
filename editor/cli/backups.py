"""`backup` and `restore`."""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, TYPE_CHECKING, Annotated

import typer

from editor.cli.output import CommandError, JsonFlag, show
from editor.startup import setup_django
from runtime.language.data import JsonObject

if TYPE_CHECKING:
    from editor.operations.backup.archive import Manifest

STREAM = Path("-")


def register(app: typer.Typer) -> None:
    for command in (backup, restore):
        app.command(rich_help_panel="Servers")(command)


def backup(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="The ZIP file to write, or - for standard output.")],
    no_key: Annotated[bool, typer.Option("--no-key", help="Leave out a generated secret key.")] = False,
    force: Annotated[bool, typer.Option("--force", help="Replace FILE if it exists.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """Copy the database and the stored files to one archive. Safe while the server runs."""
    if file == STREAM and (as_json or sys.stdout.isatty()):
        raise CommandError("usage", "With -, the archive goes to standard output. Redirect it, and leave out --json.")
    if file.is_dir() or not file.parent.is_dir():
        raise CommandError("usage", f"{file} must name a file in a folder that exists, such as backups/flowyard.zip.")
    if file != STREAM and file.exists() and not force:
        raise CommandError("exists", f"{file} exists. Add --force to replace it.")
    setup_django()
    from django.conf import settings

    from editor import environment
    from editor.operations.backup.writing import back_up

    with _whole_or_not_at_all(file) as target:
        with_key = not (no_key or environment.text("FLOWYARD_SECRET_KEY"))
        manifest, missing, has_wrong_key = back_up(target, with_key=with_key)
    if has_wrong_key:
        cause = "The backup was written, but this command's key opens none of the secrets in it."
        raise CommandError("wrong-key", f"{cause} Set FLOWYARD_SECRET_KEY to the server's, and back up again.")
    if missing:
        cause = f"The backup was written, but lacks {missing} stored files that are not in {settings.MEDIA_ROOT}."
        raise CommandError("files-missing", f"{cause} Set FLOWYARD_DATA to the server's data folder.", missing=missing)
    key = "holds the secret key: keep it private" if manifest.secret_key else "needs the secret key, which is not in it"
    text = f"Backed up {_contents(manifest)}. The archive {key}."
    if file == STREAM:
        print(text, file=sys.stderr)
    else:
        show(_summary(manifest), text, as_json=as_json)


def restore(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A backup, or - for standard input.")],
    lost_key: Annotated[
        bool, typer.Option("--lost-key", help="Go on without the backup's key. Its secrets stay unreadable.")
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """Fill an empty installation, embedded or on PostgreSQL, from a backup of either kind."""
    setup_django()
    from editor.operations.backup import restoring

    with _seekable(file) as source:
        manifest = restoring.restore(source, needs_key=not lost_key)
    text = f"Restored {_contents(manifest)}, as of {manifest.created_at:%Y-%m-%d %H:%M:%S} UTC."
    show(_summary(manifest), f"{text} Stop the old server before you start this one.", as_json=as_json)


def _summary(manifest: "Manifest") -> JsonObject:
    counts = {"workflows": manifest.tables["workflows_workflow"].rows, "runs": manifest.tables["runs_run"].rows}
    counts["files"] = manifest.tables["files_storedfile"].rows
    return counts | {"createdAt": manifest.created_at.isoformat(), "hasKey": manifest.secret_key is not None}


def _contents(manifest: "Manifest") -> str:
    summary = _summary(manifest)
    counted = (
        f"{summary[f'{noun}s']:,} {noun}{'s' * (summary[f'{noun}s'] != 1)}" for noun in ("workflow", "run", "file")
    )
    return "{}, {} and {}".format(*counted)


@contextmanager
def _whole_or_not_at_all(file: Path) -> Iterator[IO[bytes]]:
    """The file is its owner's alone, and an earlier one stays until the new one is on disk."""
    if file == STREAM:
        yield sys.stdout.buffer
        return
    handle, draft = tempfile.mkstemp(dir=file.parent, prefix=f".{file.name}.")
    try:
        with os.fdopen(handle, "wb") as written:
            yield written
            written.flush()
            os.fsync(handle)
        Path(draft).replace(file)
    finally:
        Path(draft).unlink(missing_ok=True)


@contextmanager
def _seekable(file: Path) -> Iterator[IO[bytes]]:
    from django.conf import settings

    with tempfile.TemporaryFile(dir=settings.DATA_DIR) if file == STREAM else file.open("rb") as source:
        if file == STREAM:
            shutil.copyfileobj(sys.stdin.buffer, source)
        yield source
