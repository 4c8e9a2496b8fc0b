"""What the pages of all four kinds of entry share."""

import json
from collections.abc import Iterable, Mapping
from typing import Any

from django.contrib import admin
from django.template.loader import render_to_string

from editor.admin.pages import WorkspaceAdmin
from editor.connections.health import health_of
from editor.connections.models import EntryRow, ModelRole


def shown_by_type(fields_by_type: Mapping[str, Iterable[str]]) -> dict[str, str]:
    return {field: f"type == {json.dumps(kind)}" for kind, fields in fields_by_type.items() for field in fields}


class EntryAdmin(WorkspaceAdmin):
    search_fields = ("name",)

    @admin.display(description="Health")
    def health(self, row: EntryRow) -> str:
        """For `list_display` and `readonly_fields`."""
        found = health_of(row.workspace_id, row.section, row.name)
        return render_to_string("connections/health.html", {"health": found})

    def get_readonly_fields(self, request: Any, obj: EntryRow | None = None) -> list[str]:
        # Workflows, deployments and other entries refer to an entry by its name.
        return ["name"] if obj else []

    def get_deleted_objects(self, objs: Any, request: Any) -> Any:
        deleted, counts, _, protected = super().get_deleted_objects(objs, request)
        doomed = {(row.section, row.name) for row in objs}
        for role in ModelRole.objects.visible_to(request.actor):
            uses = {("providers", role.sealed_entry.provider), ("models", role.sealed_entry.fallback)}
            if uses & doomed and (role.section, role.name) not in doomed:
                protected.append(f"Model role: {role.name}")
        return deleted, counts, set(), protected
