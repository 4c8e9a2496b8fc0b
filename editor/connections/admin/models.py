from collections.abc import Callable, Iterable
from typing import Any

from django.contrib import admin, messages
from django.db import transaction
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django.views.decorators.http import require_POST

from editor.admin.site import site
from editor.audit.log import record
from editor.connections.admin.entries import EntryAdmin
from editor.connections.forms.models import ModelRoleForm, ProviderForm, provider_form
from editor.connections.modelling.setup import GENERAL
from editor.connections.modelling.trials import try_provider, try_role
from editor.connections.models import EntryRow, ModelRole, Provider
from editor.connections.safeguards import masked
from editor.connections.services import model_roles
from providers.config.models import ModelConfig, ProviderConfig
from providers.models.diagnosis import Diagnosis
from providers.models.links import address_of
from providers.models.registry import find_driver, installed_drivers


class TestedAdmin(EntryAdmin):
    actions = ("test_connection",)
    change_form_outer_before_template = "connections/model_status.html"
    trial: Callable[[int, str], Diagnosis]

    def get_urls(self) -> list[Any]:
        view = self.admin_site.admin_view(require_POST(self._test_one))
        return [path("<int:pk>/test/", view, name=f"connections_{self.opts.model_name}_test"), *super().get_urls()]

    @admin.action(description="Test connection")
    def test_connection(self, request: Any, rows: Iterable[EntryRow]) -> None:
        for row in rows:
            self._test(request, row)

    def _test_one(self, request: Any, pk: int) -> HttpResponse:
        self._test(request, get_object_or_404(self.get_queryset(request), pk=pk))
        return redirect(f"admin:connections_{self.opts.model_name}_change", pk)

    def _test(self, request: Any, row: EntryRow) -> None:
        found = type(self).trial(row.workspace_id, row.name)
        messages.add_message(request, messages.WARNING if found.problem else messages.SUCCESS, found.message)

    def save_model(self, request: Any, obj: Any, form: Any, change: bool) -> None:
        obj.save()
        # After the commit, so that a slow model holds no lock.
        transaction.on_commit(lambda: self._test(request, obj))


@admin.register(Provider, site=site)
class ProviderAdmin(TestedAdmin):
    list_display = ("name", "kind", "address", "health")
    trial = staticmethod(try_provider)

    @admin.display(description="Type")
    def kind(self, row: Provider) -> str:
        try:
            return str(row.sealed_entry.driver.display_name)
        except ValueError:
            return f"{row.sealed_entry.type} (no working driver)"

    def address(self, row: Provider) -> str | None:
        return address_of(masked(row.sealed_entry).config)

    def add_view(self, request: Any, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        if request.method == "GET" and "type" not in request.GET:
            page = {**site.each_context(request), "title": "Add a provider", "opts": self.opts}
            return render(request, "connections/provider_types.html", page | {"drivers": installed_drivers()})
        return super().add_view(request, form_url, extra_context)

    def change_view(self, request: Any, object_id: str, form_url: str = "", extra_context: Any = None) -> HttpResponse:
        try:
            if row := self.get_object(request, object_id):
                find_driver(row.sealed_entry.type)
        except ValueError as error:
            messages.error(request, f"This provider cannot be changed: {error}.")
            return redirect("admin:connections_provider_changelist")
        page: HttpResponse = super().change_view(request, object_id, form_url, extra_context)
        return page

    def get_readonly_fields(self, request: Any, obj: Any = None) -> list[str]:
        return [*super().get_readonly_fields(request, obj), *(["kind"] if obj else [])]

    def get_form(self, request: Any, obj: Any = None, change: bool = False, **kwargs: Any) -> Any:
        return super().get_form(request, obj, change, **kwargs | {"form": self._form_for(request, obj)})

    def _form_for(self, request: Any, row: Provider | None) -> type[ProviderForm]:
        kind = row.sealed_entry.type if row else request.GET.get("type", ProviderConfig.model_fields["type"].default)
        try:
            return provider_form(kind, find_driver(kind).config)
        except ValueError as error:
            raise Http404(str(error)) from None

    def get_changeform_initial_data(self, request: Any) -> dict[str, Any]:
        """Nothing else comes from the address, or a link could slip its own server under Advanced."""
        return {"name": request.GET.get("type", "")}

    def get_fieldsets(self, request: Any, obj: Any = None) -> Any:
        form = self._form_for(request, obj)
        schema = form.settings.model_json_schema()
        asked = [name for name, place in form.places.items() if _is_asked_first(place, schema)]
        is_first = obj is None and GENERAL not in model_roles(request.actor.workspace_id)
        return [
            (None, {"fields": ["name", *(["kind"] if obj else []), *asked, *(["general_model"] if is_first else [])]}),
            ("Advanced", {"fields": [name for name in form.places if name not in asked], "classes": ["collapse"]}),
        ]

    def save_model(self, request: Any, obj: Any, form: Any, change: bool) -> None:
        super().save_model(request, obj, form, change)
        if form.cleaned_data.get("general_model") and GENERAL not in model_roles(obj.workspace_id):
            role = ModelRole(workspace_id=obj.workspace_id, name=GENERAL)
            role.entry = ModelConfig(provider=obj.name, config=form.cleaned_data["general_model"])
            role.save()
            record(request.actor, "model-role.created", GENERAL)


def _is_asked_first(place: str, schema: dict[str, Any]) -> bool:
    key = place.partition(".")[2].partition(".")[0]
    setting = schema["properties"].get(key, {})
    is_key = setting.get("writeOnly") and setting.get("type") != "object"
    return bool(is_key or key in schema.get("required", ()) or "x-presets" in setting)


@admin.register(ModelRole, site=site)
class ModelRoleAdmin(TestedAdmin):
    form = ModelRoleForm
    list_display = ("name", "provider_name", "model_name", "fallback_name", "health")
    trial = staticmethod(try_role)
    fieldsets = (
        (None, {"fields": ["name", "provider", "model", "fallback"]}),
        ("Price", {"fields": ["price_input", "price_output"], "classes": ["collapse"]}),
        (
            "Advanced",
            {
                "fields": ["temperature", "max_tokens", "reasoning_effort", "reply_format", "retries", "extra_body"],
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

    @admin.display(description="Fallback")
    def fallback_name(self, row: ModelRole) -> str | None:
        return row.sealed_entry.fallback or None
