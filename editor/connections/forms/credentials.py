from typing import Any

from django import forms

from editor.connections.forms.entry import EntryForm
from editor.connections.forms.generated import fields_of
from providers.config.entries import FIELDS_BY_CREDENTIAL, CredentialConfig
from runtime.language.data import JsonObject

_FIELDS = fields_of(CredentialConfig)


class CredentialForm(EntryForm):
    type = forms.ChoiceField(
        choices=[("bearer", "Bearer token"), ("basic", "Username and password"), ("header", "Custom header")]
    )

    places = {name: name for name in _FIELDS}
    destination = "hosts"

    def data_of(self, values: dict[str, Any]) -> JsonObject:
        return super().data_of(
            {name: values[name] for name in ("type", "hosts", *FIELDS_BY_CREDENTIAL[values["type"]])}
        )


CredentialForm.declared_fields = _FIELDS | CredentialForm.declared_fields
