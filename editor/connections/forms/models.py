"""Forms for providers, made from each driver's settings, and for model roles."""

from collections.abc import Mapping
from typing import Any, ClassVar

from django import forms

from editor.connections.forms.entry import EntryForm
from editor.connections.forms.generated import field_name, fields_of
from editor.connections.safeguards import require_no_operator
from editor.connections.services import model_roles, provider_names
from providers.config.models import ModelOptions, ProviderConfig
from providers.models.driver import DriverConfig
from runtime.language.data import JsonObject

OWN_NAMES = ("name", "type", "general_model", "max_concurrency", "public_only", "health", "status")


class ProviderForm(EntryForm):
    kind: ClassVar[str]
    settings: ClassVar[type[DriverConfig]]

    general_model = forms.CharField(
        label="Model",
        required=False,
        help_text='Becomes the model role "general", which agent nodes use unless they name another. '
        "Leave it empty to see the models on offer first.",
    )

    def clean_general_model(self) -> ModelOptions | None:
        options = ModelOptions(model=model) if (model := self.cleaned_data["general_model"]) else None
        if options and not self.request.user.is_superuser:
            require_no_operator(options, None)
        return options

    def data_of(self, values: dict[str, Any]) -> JsonObject:
        return {"type": self.kind} | super().data_of(values)

    def has_moved(self) -> bool:
        """Any of a driver's plain settings may say where its secrets go."""
        plain = {name for name, place in self.places.items() if "." in place and not self._is_secret(place)}
        return not plain.isdisjoint(self.changed_data)

    def _is_secret(self, place: str) -> bool:
        return field_name(place.removeprefix("config.")) in self.settings.secret_fields


def provider_form(kind: str, settings: type[DriverConfig]) -> type[ProviderForm]:
    fields = {f"config.{place}": field for place, field in fields_of(settings).items()}
    names = {place: field_name(place.removeprefix("config.")) for place in fields}
    places = {f"config_{name}" if name in OWN_NAMES else name: place for place, name in names.items()}
    for name, declared in settings.model_fields.items():
        if field := fields.get(f"config.{declared.alias or name}"):
            field.required = declared.is_required() and isinstance(field, forms.CharField)
    for place in ("maxConcurrency", "publicOnly"):
        fields[place], places[field_name(place)] = fields_of(ProviderConfig)[place], place
    declared_fields = {name: fields[place] for name, place in places.items()}
    return type(
        "ProviderForm", (ProviderForm,), {"kind": kind, "settings": settings, "places": places, **declared_fields}
    )


_OPTIONS = fields_of(ModelOptions)


class _ModelRoleForm(EntryForm):
    provider = forms.ChoiceField()
    fallback = forms.ChoiceField(required=False, help_text="The role to try when this one fails.")

    places: ClassVar[Mapping[str, str]] = {"provider": "provider", "fallback": "fallback"} | {
        field_name(place): f"config.{place}" for place in _OPTIONS
    }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["extra_body"] = self.initial.get("extra_body") or {}
        self.fields["model"].required = True
        other_roles = model_roles(self.instance.workspace_id) - {self.instance.name}
        self._offer("provider", [(name, name) for name in sorted(provider_names(self.instance.workspace_id))])
        self._offer("fallback", [("", "None"), *((name, name) for name in sorted(other_roles))])
        efforts = self.fields["reasoning_effort"].choices[1:]  # type: ignore[attr-defined]
        self._offer("reasoning_effort", [("", "The model's own"), *efforts])

    def _offer(self, field: str, choices: list[tuple[str, str]]) -> None:
        self.fields[field].choices = choices  # type: ignore[attr-defined]


ModelRoleForm = type(
    "ModelRoleForm", (_ModelRoleForm,), {field_name(place): field for place, field in _OPTIONS.items()}
)
