from typing import Any

from django import forms

from editor.connections.forms.entry import EntryForm
from editor.connections.forms.fields import LinesField, SecretField
from runtime.language.data import JsonObject

FIELDS_BY_TYPE = {"bearer": ("token",), "basic": ("username", "password"), "header": ("header", "value")}


class CredentialForm(EntryForm):
    type = forms.ChoiceField(
        choices=[("bearer", "Bearer token"), ("basic", "Username and password"), ("header", "Custom header")]
    )
    hosts = LinesField(required=True, help_text="It is sent only to these, one host or host:port on each line.")
    token = SecretField()
    username = forms.CharField(required=False)
    password = SecretField()
    header = forms.CharField(required=False, help_text="Such as X-Api-Key.")
    value = SecretField()

    places = {name: name for name in ("type", "hosts", "token", "username", "password", "header", "value")}
    destination = "hosts"

    def data_of(self, values: dict[str, Any]) -> JsonObject:
        return super().data_of({name: values[name] for name in ("type", "hosts", *FIELDS_BY_TYPE[values["type"]])})
