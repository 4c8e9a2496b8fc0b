from collections.abc import Iterable
from typing import Any

from django.contrib import admin, messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect

from editor.admin.site import site
from editor.connections.admin.entries import EntryAdmin, shown_by_type
from editor.connections.catalogue import tools_of
from editor.connections.forms import toolsets
from editor.connections.listing import list_tools_never_asked_for, refresh_tool_lists
from editor.connections.models import Toolset


@admin.register(Toolset, site=site)
class ToolsetAdmin(EntryAdmin):
    form = toolsets.ToolsetForm
    list_display = ("name", "label_text", "is_enabled", "status")
    list_select_related = ("tool_list",)
    actions = ("refresh_tools",)
    conditional_fields = shown_by_type(toolsets.FIELDS_BY_TYPE)
    fieldsets = (
        (None, {"fields": ["name", "label", "enabled", "type", *conditional_fields]}),
        ("Consent", {"fields": ["rules", "approvers"]}),
    )

    def changelist_view(self, request: Any, extra_context: Any = None) -> Any:
        list_tools_never_asked_for(request.actor.workspace_id)
        return super().changelist_view(request, extra_context)

    @admin.display(description="Label")
    def label_text(self, row: Toolset) -> str:
        return str(row.sealed_entry.label)

    @admin.display(description="Enabled", boolean=True)
    def is_enabled(self, row: Toolset) -> bool:
        return bool(row.sealed_entry.enabled)

    @admin.display(description="Tools")
    def status(self, row: Toolset) -> str:
        error = row.tool_list.error if hasattr(row, "tool_list") else None
        return f"Not listed: {error}" if error else str(len(tools_of(row)))

    @admin.action(description="Refresh the list of tools")
    def refresh_tools(self, request: Any, rows: Iterable[Toolset]) -> None:
        failures = refresh_tool_lists(request.actor.workspace_id, [row.name for row in rows])
        for name, why in failures.items():
            messages.warning(request, f'The tools of "{name}" could not be listed. {why}')

    def save_model(self, request: Any, obj: Any, form: Any, change: bool) -> None:
        obj.save()
        # After the commit, so that a slow server holds no lock.
        transaction.on_commit(lambda: self.refresh_tools(request, [obj]))

    def response_add(self, request: Any, obj: Toolset, post_url_continue: str | None = None) -> HttpResponse:
        messages.success(request, f'The toolset "{obj}" was added. Its tools ask for consent until you allow them.')
        return redirect("admin:connections_toolset_change", obj.pk)
