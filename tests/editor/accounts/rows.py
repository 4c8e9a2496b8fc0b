import sqlite3

from django.apps import apps
from django.db import connection

from editor.accounts.scoping import WorkspaceRow
from editor.audit.models import AuditEntry


class Rows:
    """Tells what a call changed, and puts it back."""

    def __init__(self, workspace_id):
        tables = [model._meta.db_table for model in apps.get_models() if issubclass(model, WorkspaceRow)]
        self._queries = [f"SELECT * FROM {table} WHERE workspace_id = {workspace_id}" for table in tables]
        self._queries += ["SELECT * FROM accounts_user", f"SELECT * FROM accounts_workspace WHERE id = {workspace_id}"]
        self._live, self._saved = sqlite3.connect(connection.settings_dict["NAME"]), sqlite3.connect(":memory:")
        self._live.execute("PRAGMA synchronous = OFF")
        self._live.backup(self._saved)
        self._before, self._version = self._read(), self._read_version()
        self._last_entry = AuditEntry.objects.latest("id").pk

    def take_changes(self):
        if self._read_version() == self._version:
            return False, []
        entries = AuditEntry.objects.filter(id__gt=self._last_entry).order_by("id")
        changes = self._read() != self._before, list(entries.values_list("by", "action"))
        self._saved.backup(self._live)
        self._version = self._read_version()
        return changes

    def close(self):
        self._live.close()
        self._saved.close()

    def _read(self):
        return [self._live.execute(query).fetchall() for query in self._queries]

    def _read_version(self):
        return self._live.execute("PRAGMA data_version").fetchone()
