import json
from collections.abc import Iterable, Mapping
from typing import Any

from django.contrib import admin, messages
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpResponse
from django.shortcuts import redirect

from editor.admin.pages import WorkspaceAdmin
from editor.admin.site import site
from editor.connections.catalogue import tools_of
from editor.connections.forms import credentials, toolsets
from editor.connections.forms.models import ModelRoleForm, ProviderForm
from editor.connections.listing import list_tools_never_asked_for, refresh_tool_lists
from editor.connections.models import Credential, EntryRow, ModelRole, Provider, Toolset
from editor.connections.services import model_roles
from editor.connections.trial import try_model_role
from providers.config.models import ModelConfig, ModelOptions
from runtime.errors import CallError


def _shown_by_type(fields_by_type: Mapping[str, Iterable[str]]) -> dict[str, str]:
    return {field: f"type == {json.dumps(kind)}" for kind, fields in fields_by_type.items() for field in fields}


class EntryAdmin(WorkspaceAdmin):
    search_fields = ("name",)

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


@admin.register(Provider, site=site)
class ProviderAdmin(EntryAdmin):
    form = ProviderForm
    list_display = ("name", "base_url")

    @admin.display(description="Base URL")
    def base_url(self, row: Provider) -> str:
        return str(row.sealed_entry.config.base_url)

    def get_fieldsets(self, request: Any, obj: Any = None) -> Any:
        is_first = obj is None and "general" not in model_roles(request.actor.workspace_id)
        return [
            (None, {"fields": ["name", "base_url", "api_key", *(["general_model"] if is_first else [])]}),
            ("Advanced", {"fields": ["headers"], "classes": ["collapse"]}),
        ]

    def save_model(self, request: Any, obj: Any, form: Any, change: bool) -> None:
        obj.save()
        if model := form.cleaned_data.get("general_model"):
            role = ModelRole(workspace_id=obj.workspace_id, name="general")
            role.entry = ModelConfig(provider=obj.name, config=ModelOptions(model=model))
            role.save()
            transaction.on_commit(lambda: _report_trial(request, role))


@admin.register(ModelRole, site=site)
class ModelRoleAdmin(EntryAdmin):
    form = ModelRoleForm
    list_display = ("name", "provider_name", "model_name")
    actions = ("send_test_message",)
    fieldsets = (
        (None, {"fields": ["name", "provider", "model", "fallback"]}),
        ("Price", {"fields": ["input_price", "output_price"], "classes": ["collapse"]}),
        (
            "Advanced",
            {
                "fields": ["temperature", "max_tokens", "reasoning_effort", "reply_format", "extra_body"],
                "classes": ["collapse"],
            },
        ),
    )

    @admin.display(description="Provider")
    def provider_name(self, row: ModelRole) -> str:
        return str(row.sealed_entry.provider)

    @admin.display(description="Model")
    def model_name(self, row: ModelRole) -> str:
        return str(row.sealed_entry.config.model)

    @admin.action(description="Send a test message")
    def send_test_message(self, request: Any, roles: QuerySet[ModelRole]) -> None:
        for role in roles:
            _report_trial(request, role)


def _report_trial(request: Any, role: ModelRole) -> None:
    try:
        model = try_model_role(role.workspace_id, role.name)
    except CallError as error:
        messages.warning(request, f'The model role "{role}" failed a test message. {error.message}')
    else:
        messages.success(request, f'The model role "{role}" works: {model} answered a test message.')


@admin.register(Toolset, site=site)
class ToolsetAdmin(EntryAdmin):
    form = toolsets.ToolsetForm
    list_display = ("name", "label_text", "is_enabled", "status")
    list_select_related = ("tool_list",)
    actions = ("refresh_tools",)
    conditional_fields = _shown_by_type(toolsets.FIELDS_BY_TYPE)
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


@admin.register(Credential, site=site)
class CredentialAdmin(EntryAdmin):
    form = credentials.CredentialForm
    list_display = ("name", "sent_to")
    conditional_fields = _shown_by_type(credentials.FIELDS_BY_TYPE)
    fields = ("name", "hosts", "type", *conditional_fields)

    def sent_to(self, row: Credential) -> str:
        return ", ".join(row.sealed_entry.hosts)
