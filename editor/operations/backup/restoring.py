"""Restoring a backup: make the tables as they were, fill them in one transaction, and migrate them to this release."""

from pathlib import Path
from typing import IO
from zipfile import ZipFile

from django.apps import apps
from django.conf import settings
from django.core.files import File
from django.db import DataError, IntegrityError, connection, transaction
from django.db.migrations.executor import MigrationExecutor

from editor.accounts.actors import server_actor
from editor.accounts.models import Workspace
from editor.audit.log import record
from editor.connections.models import Toolset
from editor.files.storage import DurableStorage
from editor.operations.backup import keys, tables
from editor.operations.backup.archive import DATA, Manifest, damaged, data_members, newer, table_member, verified
from editor.rest.problems import Refusal
from editor.server import bootstrap

_FILLED_BY_MIGRATING = {"django_content_type", "auth_permission"}
_USE_A_NEW_ONE = "Restore into a new database, or a new FLOWYARD_DATA, before any server starts on it."


def restore(source: IO[bytes], *, needs_key: bool) -> Manifest:
    with verified(source) as (archive, manifest), bootstrap.one_process_at_a_time():
        executor = MigrationExecutor(connection)
        if not executor.loader.disk_migrations.keys() >= set(manifest.migrations):
            raise newer(manifest.release)
        _require_empty(executor, manifest)
        keys.take_key(manifest, is_required=needs_key)
        found = _make_tables(executor, manifest)
        _restore_files(archive)
        # SQLite would otherwise search the rows that refer to each new one, often with no index to help.
        with connection.constraint_checks_disabled():
            _fill(found, archive, manifest)
        bootstrap.migrate()
        _follow_data_folder(Path(manifest.data_folder))
        for workspace_id in Workspace.objects.values_list("id", flat=True):
            record(server_actor(workspace_id), "backup.restored", manifest.created_at.isoformat(timespec="seconds"))
    return manifest


def _require_empty(executor: MigrationExecutor, manifest: Manifest) -> None:
    ours = {model._meta.db_table for model in apps.get_models()} - _FILLED_BY_MIGRATING
    with connection.cursor() as cursor:
        for table in ours.intersection(connection.introspection.table_names()):
            cursor.execute(f"SELECT 1 FROM {connection.ops.quote_name(table)} LIMIT 1")
            if cursor.fetchone():
                raise Refusal(409, "not-empty", f"This database is in use, and was left as it is. {_USE_A_NEW_ONE}")
    if executor.loader.applied_migrations.keys() - set(manifest.migrations):
        raise Refusal(409, "not-empty", f"This database has tables that are newer than the backup. {_USE_A_NEW_ONE}")


def _make_tables(executor: MigrationExecutor, manifest: Manifest) -> dict[str, tables.Model]:
    to_do = executor.migration_plan(executor.loader.graph.leaf_nodes())
    plan = [(each, False) for each, _ in to_do if (each.app_label, each.name) in manifest.migrations]
    found = tables.models_of(executor.migrate([], plan=plan))
    columns = {name: set(tables.columns_of(model)) for name, model in found.items()}
    if columns != {name: set(table.columns) for name, table in manifest.tables.items()}:
        raise damaged("its tables are not those that its migrations make")
    return found


def _restore_files(archive: ZipFile) -> None:
    """One that is there already stays, as when an installation moves to PostgreSQL and keeps its data folder."""
    storage = DurableStorage(location=settings.DATA_DIR)
    for member in data_members(archive):
        if ".." in Path(name := member.removeprefix(DATA)).parts:
            raise damaged(f"{member} leads out of the data folder")
        if not storage.exists(name):
            with archive.open(member) as content:
                storage.save(name, File(content))


@transaction.atomic
def _fill(found: dict[str, tables.Model], archive: ZipFile, manifest: Manifest) -> None:
    """In any order, since foreign keys are checked at the end."""
    for name in found:
        connection.cursor().execute(f"DELETE FROM {connection.ops.quote_name(name)}")  # What migrating put there.
    for name, table in manifest.tables.items():
        try:
            with archive.open(table_member(name)) as lines:
                count = tables.insert_rows(found[name], table.columns, map(keys.Resealer(), lines))
        except (DataError, IntegrityError, ValueError) as error:
            raise damaged(f"{name} holds a row that this database cannot take ({error})") from error
        if count != table.rows:
            raise damaged(f"{name} has {count} of its {table.rows} rows")
        if table.last_id:
            tables.set_last_id(found[name], table.last_id)
    try:
        connection.check_constraints()
    except IntegrityError as error:
        raise damaged("a row refers to one that is missing") from error
    # These leases are on another server's clock, and their workers will never come.
    found["runs_run"]._base_manager.filter(owner__isnull=False).update(lease_until=0)


def _follow_data_folder(old: Path) -> None:
    """For toolsets that work in the data folder, as the example's calendar does."""
    for row in Toolset.objects.all():
        provider = row.sealed.get("provider") or {}
        for key in ("cwd", "path"):
            if old != settings.DATA_DIR and (place := Path(provider.get(key) or ".")).is_relative_to(old):
                provider[key] = str(settings.DATA_DIR / place.relative_to(old))
                row.save(update_fields=["sealed"])
