"""What the pages of all four kinds of entry share."""

import json
from collections.abc import Iterable, Mapping
from datetime import datetime, timedelta
from typing import Any

from django.contrib import admin, messages
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.timesince import timesince

from editor.admin.pages import WorkspaceAdmin
from editor.connections.health import health_of
from editor.connections.models import EntryRow, ModelRole
from editor.connections.usage import uses_of
from providers.config.toolsets import STD


def shown_by_type(fields_by_type: Mapping[str, Iterable[str]]) -> dict[str, str]:
    """For `conditional_fields`. A field may belong to several types."""
    kinds: dict[str, list[str]] = {}
    for kind, fields in fields_by_type.items():
        for field in fields:
            kinds.setdefault(field, []).append(f"type == {json.dumps(kind)}")
    return {field: " || ".join(conditions) for field, conditions in kinds.items()}


def _health(row: EntryRow) -> dict[str, Any]:
    health = health_of(row.workspace_id, row.section, row.name)
    is_built_in = row.section == "toolsets" and row.name == STD
    state = "disabled" if row.sealed.get("enabled") is False else "healthy" if is_built_in else health.state
    return {"health": health, "state": state, "succeeded": _ago(health.succeeded_at), "failed": _ago(health.failed_at)}


def _ago(moment: datetime | None) -> str:
    return f"{timesince(moment)} ago" if moment and timezone.now() - moment > timedelta(minutes=1) else "just now"


class EntryAdmin(WorkspaceAdmin):
    search_fields = ("name",)
    change_form_outer_before_template: Any = "connections/status.html"

    @admin.display(description="Health")
    def health(self, row: EntryRow) -> str:
        """For `list_display`."""
        return render_to_string("connections/health.html", _health(row))

    def status_context(self, row: Any) -> dict[str, Any]:
        return _health(row) | {"uses": uses_of(row)}

    def change_view(self, request: Any, *args: Any, **kwargs: Any) -> Any:
        response = super().change_view(request, *args, **kwargs)
        # Out here, because the form's own view holds a transaction.
        if context := getattr(response, "context_data", None):
            context.update(self.status_context(self.get_queryset(request).get(pk=context["original"].pk)))
        return response

    def get_readonly_fields(self, request: Any, obj: EntryRow | None = None) -> list[str]:
        # Workflows, deployments and other entries refer to an entry by its name.
        return ["name"] if obj else []

    def get_deleted_objects(self, objs: Any, request: Any) -> Any:
        protected = []
        doomed = {(row.section, row.name) for row in objs}
        for role in ModelRole.objects.visible_to(request.actor):
            uses = {("providers", role.sealed_entry.provider), ("models", role.sealed_entry.fallback)}
            if uses & doomed and (role.section, role.name) not in doomed:
                protected.append(f"Model role: {role.name}")
        for row in objs:
            deployments = [use.name for use in uses_of(row) if use.kind == "Deployment"]
            if deployments and "post" not in request.POST:
                messages.warning(
                    request, f'These deployments use "{row}", and fail without it: {", ".join(deployments)}.'
                )
        return [str(row) for row in objs], {self.opts.verbose_name_plural: len(objs)}, set(), protected
