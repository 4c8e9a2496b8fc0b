"""Input schemas as every model provider takes them: one flat object, with no choice at its top."""

from collections.abc import Mapping
from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema

from runtime.language.data import Json, JsonObject

_ANY_VALUE = [
    {"type": "object"},
    {"type": "array", "items": {}},
    *({"type": name} for name in ("string", "number", "boolean", "null")),
]
_TYPING = ("type", "anyOf", "oneOf", "allOf", "enum", "const", "$ref")


def typed(schema: Json) -> JsonObject:
    """An argument's schema, with the same meaning. Clients refuse a boolean one, and with no type they send text."""
    if isinstance(schema, bool):
        return typed({} if schema else {"not": {}})
    return dict(schema) if any(key in schema for key in _TYPING) else schema | {"anyOf": _ANY_VALUE}


class _Terse(GenerateJsonSchema):
    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def nullable_schema(self, schema: Any) -> JsonObject:
        return self.generate_inner(schema["schema"])

    def default_schema(self, schema: Any) -> JsonObject:
        """Actions that share a field may differ in its default."""
        return self.generate_inner(schema["schema"])


def merged_schema(shapes: Mapping[str | None, type[BaseModel]]) -> JsonObject:
    schemas = [shape.model_json_schema(schema_generator=_Terse) for shape in shapes.values()]
    properties: JsonObject = {} if None in shapes else {"action": {"type": "string", "enum": list(shapes)}}
    for schema in schemas:
        for name, field in schema["properties"].items():
            properties[name] = properties.get(name, {}) | typed(field)
    parts = {name: part for schema in schemas for name, part in schema.get("$defs", {}).items()}
    required = schemas[0].get("required") if None in shapes else ["action"]
    whole = {"type": "object", "properties": properties, "required": required, "$defs": parts}
    return {key: value for key, value in whole.items() if value or key == "properties"}
