from typing import Any

from django.contrib import admin, messages
from django.db import transaction
from django.db.models import QuerySet

from editor.admin.site import site
from editor.connections.admin.entries import EntryAdmin
from editor.connections.forms.models import ModelRoleForm, ProviderForm
from editor.connections.models import ModelRole, Provider
from editor.connections.services import model_roles
from editor.connections.trial import try_model_role
from providers.config.models import ModelConfig, ModelOptions
from runtime.errors import CallError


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
