"""The form for calling a tool by hand."""

import json
from typing import Any

from django import forms
from pydantic_core import from_json

from runtime.language.data import Json, JsonObject
from runtime.ports import ToolInfo

_BLANKS: dict[str, Json] = {"string": "", "integer": 0, "number": 0, "boolean": False, "array": [], "object": {}}


class JsonObjectField(forms.CharField):
    def to_python(self, value: Any) -> Any:
        try:
            parsed = from_json(value.strip() or "{}", allow_inf_nan=False) if value else {}
        except ValueError as error:
            raise forms.ValidationError(f"This is not JSON: {error}.") from None
        if not isinstance(parsed, dict):
            raise forms.ValidationError('Write an object, such as {"name": "value"}.')
        return parsed


class CallForm(forms.Form):
    arguments = JsonObjectField(required=False, widget=forms.Textarea({"rows": 9, "spellcheck": "false"}))
    context = JsonObjectField(required=False, widget=forms.Textarea({"rows": 2, "spellcheck": "false"}), initial="{}")
    confirm = forms.BooleanField(required=False)


def arguments_of(tool: ToolInfo) -> list[JsonObject]:
    schema = tool.input_schema or {}
    declared = {name: each if isinstance(each, dict) else {} for name, each in schema.get("properties", {}).items()}
    return [
        {
            "name": name,
            "type": each["type"] if isinstance(each.get("type"), str) else "",
            "description": each.get("description", ""),
            "example": each.get("default", next(iter(each.get("enum", ())), _BLANKS.get(str(each.get("type"))))),
            "required": name in schema.get("required", ()),
        }
        for name, each in declared.items()
    ]


def starting_arguments(tool: ToolInfo) -> str:
    return json.dumps({each["name"]: each["example"] for each in arguments_of(tool) if each["required"]}, indent=2)
