from graphlib import TopologicalSorter
from itertools import pairwise
from typing import Any, get_args

from django import forms

from editor.connections.forms.entry import EntryForm
from editor.connections.forms.fields import LinesField
from editor.connections.forms.generated import field_name, fields_of
from providers.config.toolsets import STD, ToolProvider
from runtime.language.data import JsonObject

COMMON = ("label", "enabled", "approvers", "type")
RULES = ("policies", "reads", "idempotent", "toolApprovers")
DESTINATIONS = ("type", "endpointUrl", "spec", "baseUrl", "oauth.issuer", "oauth.tokenUrl")

TYPES = {get_args(kind.model_fields["type"].annotation)[0]: kind for kind in get_args(ToolProvider)}
PROVIDER_FIELDS: dict[str, forms.Field] = {}
PLACES: dict[str, str] = {}
FIELDS_BY_TYPE: dict[str, list[str]] = {kind: [] for kind in TYPES}

for kind, model in TYPES.items():
    for place, field in fields_of(model).items():
        name = field_name(place)
        # Types share a field, unless they explain it differently.
        if name in PROVIDER_FIELDS and PROVIDER_FIELDS[name].help_text != field.help_text:
            name = f"{kind}_{name}"
        PROVIDER_FIELDS.setdefault(name, field)
        PLACES[name] = f"provider.{place}"
        FIELDS_BY_TYPE[kind].append(name)

_order = TopologicalSorter[str]()
for names in FIELDS_BY_TYPE.values():
    for earlier, later in pairwise(names):
        _order.add(later, earlier)
FIELD_ORDER = list(_order.static_order())
"""One order, in which each type's own fields come as its model declares them."""
MCP_OAUTH_DETAILS = [
    name for name in FIELDS_BY_TYPE["mcp-streamable-http"] if "oauth" in name and name != "oauth_grant"
]


class ToolsetForm(EntryForm):
    label = forms.CharField(required=False, help_text="How it is shown to people. Workflows use its name.")
    enabled = forms.BooleanField(required=False, initial=True)
    type = forms.ChoiceField(choices=[(kind, model.__doc__) for kind, model in TYPES.items()])
    approvers = LinesField(
        help_text="Users, groups or roles who may consent to its calls, one on each line. Empty for anyone."
    )

    places = {name: name for name in COMMON} | {"type": "provider.type"} | PLACES

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if self.instance.name == STD:
            del self.fields["type"]

    def data_of(self, values: dict[str, Any]) -> JsonObject:
        rules = {key: value for key, value in self.instance.sealed.items() if key in RULES}
        return super().data_of({name: values.get(name) for name in self.fields_in_use()}) | rules

    def fields_in_use(self) -> list[str]:
        names = [*COMMON, *FIELDS_BY_TYPE.get(self.cleaned_data.get("type", ""), ())]
        is_oauth_off = "oauth_grant" in names and not self.cleaned_data.get("oauth_grant")
        return [name for name in names if not (is_oauth_off and name in MCP_OAUTH_DETAILS)]

    def has_moved(self) -> bool:
        names = [name for name in self.fields_in_use() if self.places[name].removeprefix("provider.") in DESTINATIONS]
        return any((self.cleaned_data.get(name) or None) != self.initial.get(name) for name in names)


ToolsetForm.declared_fields.update(PROVIDER_FIELDS)
