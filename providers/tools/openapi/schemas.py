"""OpenAPI's schemas as JSON Schema that stands alone.

In a large API every schema leads to most others, so each tool takes only the nearest. Whatever is left out is
loosened, never tightened: the API itself has the last word on a request.
"""

import json
from dataclasses import dataclass
from functools import lru_cache
from hashlib import sha256

from providers.tools.openapi.document import Document
from runtime.language.data import Json, JsonObject
from runtime.language.schemas import BadSchema, Schema, referenced

MOST_DEFINITION_BYTES = {"readOnly": 24_000, "writeOnly": 6_000}
"""For a request, and for a response."""
MOST_MERGED_DEPTH = 10

_NUMBER = (int, float)
_KEPT: dict[str, type | tuple[type, ...]] = {
    **dict.fromkeys(("title", "description", "format"), str),
    **dict.fromkeys(("minimum", "maximum", "multipleOf"), _NUMBER),
    **dict.fromkeys(("minLength", "maxLength", "minItems", "maxItems", "minProperties", "maxProperties"), int),
    **dict.fromkeys(("const", "default"), object),
    "enum": list,
    "uniqueItems": bool,
}
_SCALARS = ("string", "number", "integer", "boolean")
_TYPES = (*_SCALARS, "array", "object", "null")


@dataclass(frozen=True, slots=True)
class _Definition:
    schema: JsonObject
    references: dict[str, str]
    size: int


class Schemas:
    """Converts each shared schema once. A request leaves out what is `readOnly`, and a response what is `writeOnly`."""

    def __init__(self, document: Document, *, hidden: str) -> None:
        self._document = document
        self._hidden = hidden
        self._definitions: dict[str, _Definition] = {}

    def standalone(self, schema: Json) -> JsonObject:
        references: dict[str, str] = {}
        converted = self._convert(schema, references)
        definitions, room = {}, MOST_DEFINITION_BYTES[self._hidden]
        waiting = list(references.items())
        for name, pointer in waiting:
            if name not in definitions:
                definition = self._definition(pointer)
                definitions[name] = definition.schema if definition.size <= room else {}
                if definition.size <= room:
                    room -= definition.size
                    waiting += definition.references.items()
        return converted | {"$defs": definitions} if definitions else converted

    def opened(self, schema: Json, depth: int = 0) -> JsonObject:
        """With its reference followed, and with `allOf` merged if that only joins the properties of objects."""
        if not isinstance(schema, dict) or depth > MOST_MERGED_DEPTH:
            return {}
        own = {key: value for key, value in schema.items() if key != "$ref"}
        if "$ref" in schema:
            return self.opened(referenced(self._document.data, schema), depth + 1) | own
        parts = [self.opened(part, depth + 1) for part in own.pop("allOf", None) or ()]
        if not parts or not all(map(is_plain_object, [*parts, {"type": "object", **own}])):
            return schema
        properties = {name: inner for part in (*parts, own) for name, inner in (part.get("properties") or {}).items()}
        required = [name for part in (*parts, own) for name in required_by(part)]
        return own | {"type": "object", "properties": properties, "required": required}

    def _definition(self, pointer: str) -> _Definition:
        if pointer not in self._definitions:
            references: dict[str, str] = {}
            schema = self._convert(referenced(self._document.data, {"$ref": pointer}), references)
            self._definitions[pointer] = _Definition(schema, references, len(json.dumps(schema)))
        return self._definitions[pointer]

    def _convert(self, schema: Json, references: dict[str, str]) -> JsonObject:
        if not isinstance(schema, dict):
            return {}
        if "$ref" in schema and (opened := self.opened(schema)).get("type") in _SCALARS:
            schema = opened  # Small, and a form can then show a plain field.
        made = _own_rules(schema)
        if self._hidden == "writeOnly":  # Nobody fills in a response, and its prose would double the catalogue.
            made.pop("description", None)
        if isinstance(pointer := schema.get("$ref"), str):
            references[name := _definition_name(pointer)] = pointer
            made["$ref"] = f"#/$defs/{name}"
        made |= self._inner_schemas(schema, references) | self._properties(schema, references)
        return _or_null(made) if schema.get("nullable") is True else made

    def _inner_schemas(self, schema: JsonObject, references: dict[str, str]) -> JsonObject:
        made: JsonObject = {}
        # `oneOf` becomes `anyOf`: two loosened options could both match, and so do many that rely on a discriminator.
        for key, new_key in (("allOf", "allOf"), ("oneOf", "anyOf"), ("anyOf", "anyOf"), ("prefixItems",) * 2):
            if isinstance(schema.get(key), list) and schema[key]:
                made[new_key] = [self._convert(inner, references) for inner in schema[key]]
        for key in ("items",) if "patternProperties" in schema else ("items", "additionalProperties"):
            if key in schema:
                made[key] = schema[key] if isinstance(schema[key], bool) else self._convert(schema[key], references)
        return made

    def _properties(self, schema: JsonObject, references: dict[str, str]) -> JsonObject:
        declared = schema["properties"] if isinstance(schema.get("properties"), dict) else {}
        hidden = {name for name, inner in declared.items() if self._is_hidden(inner)}
        shown = {name: self._convert(inner, references) for name, inner in declared.items() if name not in hidden}
        required = [name for name in required_by(schema) if name not in hidden]
        return {key: value for key, value in (("properties", shown), ("required", required)) if value}

    def _is_hidden(self, schema: Json) -> bool:
        parts = (schema, referenced(self._document.data, schema)) if isinstance(schema, dict) else ()
        return any(isinstance(part, dict) and part.get(self._hidden) is True for part in parts)


def is_plain_object(schema: JsonObject) -> bool:
    is_object = schema.get("type", "object" if "properties" in schema else None) == "object"
    return is_object and not {"allOf", "oneOf", "anyOf"} & set(schema)


def required_by(schema: JsonObject) -> list[str]:
    return list(dict.fromkeys(map(str, schema["required"]))) if isinstance(schema.get("required"), list) else []


def _own_rules(schema: JsonObject) -> JsonObject:
    made = {key: value for key, value in schema.items() if isinstance(value, _KEPT.get(key, ()))}
    kinds = schema.get("type")
    if kinds and all(kind in _TYPES for kind in (kinds if isinstance(kinds, list) else [kinds])):
        made["type"] = kinds
    if isinstance(schema.get("pattern"), str) and _can_be_checked(schema["pattern"]):
        made["pattern"] = schema["pattern"]
    for exclusive, bound in (("exclusiveMinimum", "minimum"), ("exclusiveMaximum", "maximum")):
        # A flag in 3.0, and the bound itself in 3.1.
        limit = made.pop(bound, None) if schema.get(exclusive) is True else schema.get(exclusive)
        if type(limit) in _NUMBER:
            made[exclusive] = limit
    return made


def _or_null(schema: JsonObject) -> JsonObject:
    if isinstance(schema.get("type"), str) and not {"$ref", "allOf", "anyOf", "enum", "const"} & set(schema):
        return schema | {"type": list(dict.fromkeys([schema["type"], "null"]))}
    about = {key: schema.pop(key) for key in ("title", "description", "default") if key in schema}
    return about | {"anyOf": [schema, {"type": "null"}]}


def _definition_name(pointer: str) -> str:
    name = pointer.removeprefix("#/components/schemas/")
    return name if name.isascii() and name.isidentifier() else sha256(pointer.encode()).hexdigest()[:12]


@lru_cache(maxsize=1024)
def _can_be_checked(pattern: str) -> bool:
    try:
        Schema({"pattern": pattern})
    except BadSchema:
        return False
    return True
