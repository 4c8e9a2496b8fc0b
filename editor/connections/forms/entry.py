"""A form whose fields are laid over a configuration entry, which `providers.config` then validates."""

from collections.abc import Mapping
from contextlib import suppress
from functools import reduce
from typing import Any, ClassVar

import pydantic
from django import forms

from editor.admin.pages import RequestForm
from editor.connections.models import EntryRow
from editor.connections.safeguards import MASK, masked, require_no_operator, unmasked
from editor.connections.sealing import UnreadableSecret
from providers.config.base import Entry
from providers.config.entries import Config
from providers.config.secrets import secrets_of
from runtime.language.data import Json, JsonObject

PUBLIC_ONLY = "public_only"


class EntryForm(RequestForm):
    places: ClassVar[Mapping[str, str]]
    """For each field, its dotted place in the entry as the configuration files spell it."""
    destination: ClassVar[str | None] = None
    """The field that says where the entry's secrets are sent."""

    instance: EntryRow

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.stored: Entry | None = None
        if self.instance.pk:
            with suppress(UnreadableSecret):
                self.stored = self.instance.entry
            self.initial.update(
                self.values_of(masked(self.stored or self.instance.sealed_entry).model_dump(mode="json"))
            )
        else:
            self.instance.workspace_id = self.request.actor.workspace_id
        if PUBLIC_ONLY in self.fields and not self.request.user.is_superuser:
            self.fields[PUBLIC_ONLY].disabled = True
            self.initial.setdefault(PUBLIC_ONLY, True)

    def values_of(self, data: JsonObject) -> dict[str, Any]:
        return {name: _value_at(data, place) for name, place in self.places.items()}

    def data_of(self, values: dict[str, Any]) -> JsonObject:
        data: JsonObject = {}
        for name, place in self.places.items():
            if values.get(name) not in forms.Field.empty_values:
                *parents, key = place.split(".")
                reduce(lambda inner, parent: inner.setdefault(parent, {}), parents, data)[key] = values[name]
        return data

    def fields_in_use(self) -> list[str]:
        """Where a mistake can be shown."""
        return [name for name in self.places if name in self.fields]

    def has_moved(self) -> bool:
        return bool(self.destination and self.cleaned_data[self.destination] != self.initial.get(self.destination))

    def clean_name(self) -> str:
        name: str = self.cleaned_data["name"]
        if type(self.instance).objects.visible_to(self.request.actor).filter(name=name).exists():
            raise forms.ValidationError("That name is taken.")
        return name

    def clean(self) -> None:
        if self.errors:
            return
        if PUBLIC_ONLY in self.fields and not self.request.user.is_superuser and self._leads_somewhere_new():
            self.cleaned_data[PUBLIC_ONLY] = True
        if (typed := self._validated()) is None:
            return
        entry = unmasked(typed, self.stored)
        if not self.request.user.is_superuser:
            require_no_operator(entry, self.stored)
            self._keep_secrets_from_travelling(typed)
        self.instance.entry = entry

    def _leads_somewhere_new(self) -> bool:
        """Behind one private address, a header such as Host can choose among services."""
        headers = (name for name in self.fields_in_use() if name.endswith("headers"))
        added = (set(self.cleaned_data.get(name) or ()) - set(self.initial.get(name) or ()) for name in headers)
        return not self.instance.pk or self.has_moved() or any(added)

    def _validated(self) -> Entry | None:
        section, name = self.instance.section, self.cleaned_data.get("name", self.instance.name)
        try:
            config = Config.model_validate({section: {name: self.data_of(self.cleaned_data)}})
        except pydantic.ValidationError as error:
            for found in error.errors():
                self.add_error(*self._explain(found))
            return None
        entry: Entry = getattr(config, section)[name]
        return entry

    def _explain(self, found: Mapping[str, Any]) -> tuple[str | None, str]:
        if found["loc"][-1] == "[key]":
            return "name", "A name is made of letters, digits, dots, dashes and underscores."
        keys = [key for key in found["loc"] if isinstance(key, str)]
        fields = (name for name in self.fields_in_use() if self.places[name].split(".")[-1] == keys[-1])
        message = "this field is required" if found["type"] == "missing" else found["msg"].removeprefix("Value error, ")
        if (field := next(fields, None)) is None and found["type"] == "missing":
            message = f"{keys[-1]} is required"
        return field, f"{message[0].upper()}{message[1:]}."

    def _keep_secrets_from_travelling(self, typed: Entry) -> None:
        """Otherwise an admin could read a secret by pointing its entry at a server of their own."""
        if self.has_moved() and MASK in secrets_of(typed).values():
            raise forms.ValidationError("The address has changed, so enter its secrets again.")


def _value_at(data: Json, place: str) -> Json:
    return reduce(lambda inner, key: (inner or {}).get(key), place.split("."), data)
