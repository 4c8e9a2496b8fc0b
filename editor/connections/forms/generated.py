"""Form fields made from the pydantic model of a configuration, so that a new setting needs no form of its own."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any, get_args

from django import forms
from django.utils.text import capfirst
from pydantic import BaseModel
from pydantic.alias_generators import to_snake

from editor.connections.forms.fields import LinesField, PairsField, SecretField, text_area
from runtime.language.data import JsonObject


def fields_of(model: type[BaseModel]) -> dict[str, forms.Field]:
    """By dotted place, as the files spell it. None is required: the model itself says what is missing."""
    return dict(_fields(model, prefix="", has_defaults=True))


def field_name(place: str) -> str:
    return "_".join(map(to_snake, place.split(".")))


def _fields(model: type[BaseModel], prefix: str, has_defaults: bool) -> Iterator[tuple[str, forms.Field]]:
    schemas = model.model_json_schema()
    for name, declared in model.model_fields.items():
        key = declared.alias or name
        schema = _plain(schemas["properties"][key], schemas)
        if inner := _model_in(declared.annotation):
            # A default that was filled in would make an optional group present.
            yield from _fields(inner, f"{prefix}{key}.", has_defaults and declared.default is not None)
        elif "const" not in schema:
            is_secret = name in getattr(model, "secret_fields", ()) or schema.get("writeOnly", False)
            label = declared.title or capfirst(name.replace("_", " "))
            initial = schema.get("default") if has_defaults else None
            field = _field(schema, is_secret, label=label, help_text=declared.description or "", initial=initial)
            yield prefix + key, field


def _model_in(annotation: Any) -> type[BaseModel] | None:
    options = get_args(annotation) if type(None) in get_args(annotation) else (annotation,)
    for option in options:
        with suppress(TypeError):
            if issubclass(option, BaseModel):
                return option  # type: ignore[no-any-return]
    return None


def _plain(schema: JsonObject, root: JsonObject) -> JsonObject:
    """Without the option of null, and with a reference written out."""
    options = [option for option in schema.get("anyOf", ()) if option.get("type") != "null"]
    schema = schema | options[0] if len(options) == 1 else schema
    return root["$defs"][schema["$ref"].rpartition("/")[2]] | schema if "$ref" in schema else schema


def _field(schema: JsonObject, is_secret: bool, **shown: Any) -> forms.Field:
    match schema:
        case {"enum": values}:
            blank = [("", "None")] if shown["initial"] is None else []
            return forms.ChoiceField(choices=[*blank, *((value, value) for value in values)], required=False, **shown)
        case {"type": "string"}:
            return SecretField(**shown) if is_secret else forms.CharField(required=False, **shown)
        case {"type": "boolean"} if shown["initial"] is None:
            choices = [("", "Default"), ("True", "Yes"), ("False", "No")]
            return forms.NullBooleanField(required=False, widget=forms.Select(choices=choices), **shown)
        case {"type": "boolean"}:
            return forms.BooleanField(required=False, **shown)
        case {"type": "integer"}:
            return forms.IntegerField(required=False, **shown)
        case {"type": "number"}:
            return forms.FloatField(required=False, **shown)
        case {"type": "array", "items": {"type": "string"}}:
            return LinesField(**_with_help(shown, "One on each line."))
        case {"type": "object", "additionalProperties": {"type": "string"}}:
            separator = schema.get("separator", ": ")
            secrecy = " Values are stored encrypted, and never shown again." if is_secret else ""
            return PairsField(separator, **_with_help(shown, f"One on each line, as Name{separator}value.{secrecy}"))
    return forms.JSONField(required=False, widget=text_area(), **_with_help(shown, "As JSON."))


def _with_help(shown: dict[str, Any], more: str) -> dict[str, Any]:
    return shown | {"help_text": f"{shown['help_text']} {more}".strip()}
