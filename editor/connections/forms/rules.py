"""A table with a policy and an effect for each of a toolset's tools."""

from collections.abc import Mapping
from typing import Any

from django import forms
from unfold.widgets import UnfoldAdminSelectWidget

POLICIES = {"allow": "Allow", "ask": "Ask a person", "deny": "Deny"}
EFFECTS = {"write": "Writes", "idempotent": "Writes, safe to repeat", "read": "Only reads"}
_COLUMNS = {"policy": POLICIES, "effect": EFFECTS}

Rules = dict[str, dict[str, str]]
"""By tool name, its policy and effect."""


class RulesWidget(forms.Widget):
    template_name = "connections/rules.html"
    descriptions: Mapping[str, str] = {}
    """By tool name. These are the table's rows."""

    def get_context(self, name: str, value: Rules | None, attrs: Any) -> dict[str, Any]:
        rows = [
            {
                "name": tool,
                "description": self.descriptions.get(tool, ""),
                "selects": [_select(name, tool, column, rule[column]) for column in _COLUMNS],
            }
            for tool, rule in (value or {}).items()
        ]
        return {"rows": rows}

    def value_from_datadict(self, data: Mapping[str, Any], files: Any, name: str) -> Rules:
        sent = (tool for tool in self.descriptions if f"{name}-policy-{tool}" in data)
        return {tool: {column: data.get(f"{name}-{column}-{tool}", "") for column in _COLUMNS} for tool in sent}


def _select(name: str, tool: str, column: str, value: str) -> str:
    widget = UnfoldAdminSelectWidget(attrs={"aria-label": f"{column} of {tool}"}, choices=[*_COLUMNS[column].items()])
    return widget.render(f"{name}-{column}-{tool}", value)


class RulesField(forms.Field):
    widget = RulesWidget

    def validate(self, value: Rules) -> None:
        if any(rule[column] not in choices for rule in value.values() for column, choices in _COLUMNS.items()):
            raise forms.ValidationError("Choose a policy and an effect for each tool.")
