from collections.abc import Iterable
from typing import Any

from django.contrib import admin, messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.template.defaultfilters import pluralize
from django.urls import path, reverse
from django.utils.html import format_html
from django.views.decorators.http import require_POST

from editor.admin.site import site
from editor.audit.log import record
from editor.connections import signing_in
from editor.connections.admin import tool_pages
from editor.connections.admin.entries import EntryAdmin, shown_by_type
from editor.connections.catalogue import tools_of
from editor.connections.forms.toolsets import FIELD_ORDER, FIELDS_BY_TYPE, MCP_OAUTH_DETAILS, TYPES, ToolsetForm
from editor.connections.health import record_health
from editor.connections.listing import refresh_stale_lists, refresh_tool_lists
from editor.connections.models import Toolset
from editor.signin.leaving import leave_by_page
from providers.config.toolsets import STD
from runtime.errors import CallError


@admin.register(Toolset, site=site)
class ToolsetAdmin(EntryAdmin):
    form = ToolsetForm
    list_display = ("name", "label_text", "kind", "tools", "health")
    list_after_template: Any = "connections/built_in.html"
    change_form_outer_before_template = "connections/toolset_status.html"
    actions = ("test_connections",)
    conditional_fields = shown_by_type(FIELDS_BY_TYPE)
    for name in MCP_OAUTH_DETAILS:
        conditional_fields[name] = f"({conditional_fields[name]}) && (oauth_grant || type == 'openapi')"

    def get_fieldsets(self, request: Any, obj: Any = None) -> Any:
        consent = ("Consent", {"fields": ["approvers"]})
        if obj and obj.name == STD:
            return [(None, {"fields": ["name", "enabled"]}), consent]
        return [
            (None, {"fields": ["name", "label", "enabled"]}),
            ("Connection", {"fields": ["type", *FIELD_ORDER]}),
            consent,
        ]

    def get_urls(self) -> list[Any]:
        def page(route: str, view: Any, name: str) -> Any:
            return path(route, self.admin_site.admin_view(view), name=f"connections_toolset_{name}")

        return [
            page("tools/<name>/", tool_pages.tools, "tools"),
            page("tools/<name>/call/", tool_pages.call, "call"),
            page("tools/<name>/extras/", tool_pages.extras, "extras"),
            page("<int:pk>/do/<action>/", require_POST(self.act), "do"),
            *super().get_urls(),
        ]

    def changelist_view(self, request: Any, extra_context: Any = None) -> Any:
        refresh_stale_lists(request.actor.workspace_id)
        return super().changelist_view(request, extra_context)

    def status_context(self, row: Any) -> dict[str, Any]:
        sign_in = signing_in.sign_in_state(row) if signing_in.needs_a_person(row) else None
        return super().status_context(row) | tool_pages.tabs(row, "connection") | {"sign_in": sign_in}

    @admin.display(description="Label")
    def label_text(self, row: Toolset) -> str:
        return str(row.sealed_entry.label)

    @admin.display(description="Type")
    def kind(self, row: Toolset) -> str | None:
        provider = row.sealed_entry.provider
        return TYPES[provider.type].__doc__ if provider else "Built in"

    @admin.display(description="Tools")
    def tools(self, row: Toolset) -> str:
        url, count = reverse("admin:connections_toolset_tools", args=[row.name]), len(tools_of(row))
        return format_html('<a class="fy-link" href="{}">{} tool{}</a>', url, count, pluralize(count))

    @admin.action(description="Test connection")
    def test_connections(self, request: Any, rows: Iterable[Toolset]) -> None:
        rows = list(rows)
        failures = refresh_tool_lists(request.actor.workspace_id, [row.name for row in rows], probe=True)
        for row in rows:
            count = len(tools_of(row))
            if row.name in failures:
                messages.warning(request, failures[row.name])
            elif row.sealed_entry.enabled:
                messages.success(request, f'"{row}" works, and offers {count} tool{pluralize(count)}.')
            else:
                messages.info(request, f'"{row}" is disabled, so it was not tested.')

    def act(self, request: Any, pk: int, action: str) -> HttpResponse:
        row = get_object_or_404(self.get_queryset(request), pk=pk)
        try:
            if action == "connect" and signing_in.needs_a_person(row):
                return leave_by_page(request, redirect(signing_in.start(request, row)))
            if action == "disconnect" and signing_in.needs_a_person(row):
                signing_in.disconnect(row)
                record(request.actor, "toolset.disconnected", row.name)
                messages.success(request, f'"{row}" was disconnected, and its tokens were deleted.')
                record_health(row.workspace_id, row.section, row.name, "It was disconnected. Press Connect to sign in.")
            else:
                self.test_connections(request, [row])
        except CallError as error:
            messages.error(request, error.message)
        return redirect("admin:connections_toolset_change", pk)

    def save_model(self, request: Any, obj: Any, form: Any, change: bool) -> None:
        obj.save()
        # After the commit, so that a slow server holds no lock.
        transaction.on_commit(lambda: self.test_connections(request, [obj]))

    def response_add(self, request: Any, obj: Toolset, post_url_continue: str | None = None) -> HttpResponse:
        messages.success(request, f'The toolset "{obj}" was added. Its tools ask for consent until you allow them.')
        return redirect("admin:connections_toolset_change", obj.pk)
