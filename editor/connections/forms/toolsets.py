from itertools import chain
from typing import Any

from django import forms
from pydantic.alias_generators import to_camel

from editor.connections.catalogue import tools_of
from editor.connections.forms.entry import EntryForm
from editor.connections.forms.fields import LinesField, PairsField, SecretField, headers_field
from editor.connections.forms.rules import Rules, RulesField
from editor.connections.models import Toolset
from providers.config.toolsets import STD
from runtime.language.data import JsonObject

HTTP = "mcp-streamable-http"
FIELDS_BY_TYPE = {
    HTTP: ("endpoint_url", "auth_token", "headers"),
    "mcp-stdio": ("command", "args", "env", "cwd"),
    "python": ("path", "module", "registry"),
    "": (),
}
_TYPE_LABELS = {
    HTTP: "MCP server over HTTP",
    "mcp-stdio": "MCP server as a local command",
    "python": "Python module",
    "": f"Built in (for the name {STD}, to set its policies)",
}


class ToolsetForm(EntryForm):
    label = forms.CharField(required=False)
    enabled = forms.BooleanField(required=False, initial=True)
    type = forms.ChoiceField(choices=list(_TYPE_LABELS.items()), required=False, initial=HTTP)
    endpoint_url = forms.CharField(label="Endpoint URL", required=False)
    auth_token = SecretField(label="Token", help_text="Sent as a bearer token.")
    headers = headers_field()
    command = forms.CharField(required=False, help_text="The program alone, such as npx.")
    args = LinesField(label="Arguments", help_text="One on each line.")
    env = PairsField("=", label="Environment", help_text="One on each line, as NAME=value. Values are secret.")
    cwd = forms.CharField(label="Working folder", required=False)
    path = forms.CharField(label="Folder", required=False, help_text="Where the module is, on the server.")
    module = forms.CharField(required=False)
    registry = forms.CharField(required=False, initial="registry", help_text="The module's list of tools.")
    rules = RulesField(label="Tools", required=False)
    approvers = LinesField(help_text="Users or roles who may consent to its calls, one on each line. Empty for anyone.")

    places = {
        **{name: name for name in ("label", "enabled", "approvers")},
        **{name: f"provider.{to_camel(name)}" for name in chain(["type"], *FIELDS_BY_TYPE.values())},
    }
    destination = "endpoint_url"

    instance: Toolset

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        tools = tools_of(self.instance, with_unlisted=True) if self.instance.pk else {}
        self.initial["rules"] = {name: {"policy": tool.policy, "effect": tool.effect} for name, tool in tools.items()}
        self.fields["rules"].widget.descriptions = {name: tool.description for name, tool in tools.items()}

    def data_of(self, values: dict[str, Any]) -> JsonObject:
        shown = ("label", "enabled", "approvers", "type", *FIELDS_BY_TYPE[values["type"]])
        rules: Rules = self.initial["rules"] | values["rules"]
        return {
            **super().data_of({name: values[name] for name in shown}),
            "policies": {tool: rule["policy"] for tool, rule in rules.items()},
            "reads": [tool for tool, rule in rules.items() if rule["effect"] == "read"],
            "idempotent": [tool for tool, rule in rules.items() if rule["effect"] == "idempotent"],
        }
