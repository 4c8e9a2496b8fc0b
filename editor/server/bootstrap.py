"""Gets a database ready for serving."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from filelock import FileLock

from editor.accounts import first_admin
from editor.accounts.services import default_workspace
from editor.rest.problems import Refusal
from editor.server.seeding import seed

_ADVISORY_LOCK = int.from_bytes(b"flowyard")


def prepare() -> str | None:
    """Returns the path of the one-time link that makes the first admin, while there is none."""
    with one_process_at_a_time():
        migrate()
        seed(default_workspace())
        return first_admin.link_path()


def migrate() -> None:
    executor = MigrationExecutor(connection)
    require_known_migrations(executor.loader)
    # The command takes a while even when it has nothing to do.
    if executor.migration_plan(executor.loader.graph.leaf_nodes()):
        call_command("migrate", interactive=False, verbosity=0, skip_checks=True)


def require_known_migrations(loader: MigrationLoader) -> None:
    known = {*loader.disk_migrations, *(each for squash in loader.replacements.values() for each in squash.replaces)}
    if unknown := sorted(each for each in loader.applied_migrations.keys() - known if each[0] in loader.migrated_apps):
        cause = f"A later release of Flowyard has migrated this database ({'.'.join(unknown[0])})."
        raise Refusal(409, "newer-format", f"{cause} Use that release, or restore a backup from before the upgrade.")


@contextmanager
def one_process_at_a_time() -> Iterator[None]:
    if settings.EMBEDDED:
        with FileLock(settings.DATA_DIR / "prepare.lock"):
            yield
        return
    with connection.cursor() as cursor:
        cursor.execute("SELECT pg_advisory_lock(%s)", [_ADVISORY_LOCK])
        try:
            yield
        finally:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [_ADVISORY_LOCK])
