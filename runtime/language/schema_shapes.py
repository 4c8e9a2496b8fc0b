"""The shape of the values that a JSON Schema allows. A keyword that is not understood narrows nothing."""

import json
from functools import lru_cache

from runtime.language.data import Json, JsonObject
from runtime.language.schemas import Schema, as_file, referenced, schema_for
from runtime.language.shapes import ALL_KINDS, ANY, Shape, both, either, of_kinds, one_of

MAX_DEPTH = 40
SCALAR_RULES = frozenset(
    {"enum", "const", "pattern", "format", "minLength", "maxLength", "multipleOf"}
    | {"minimum", "maximum", "exclusiveMinimum", "exclusiveMaximum"}
)


def shape_of(schema: Json) -> Shape:
    """Unknown for no schema, or for one that is not valid."""
    return ANY if schema is None else _shape_from(json.dumps(schema))


@lru_cache(maxsize=2048)
def _shape_from(text: str) -> Shape:
    try:
        checked = schema_for(json.loads(text))
    except ValueError:
        return ANY
    return _Reader(checked).shape(checked.schema, 0)


class _Reader:
    def __init__(self, checked: Schema) -> None:
        self.root = checked.schema
        self.shapes: dict[int, Shape] = {}
        # The drafts up to 7 ignore whatever stands beside a reference.
        self.ref_stands_alone = isinstance(self.root, dict) and "/draft-0" in self.root.get("$schema", "")

    def shape(self, schema: Json, depth: int) -> Shape:
        # An inner "$id" changes what the references below it mean.
        if not isinstance(schema, dict) or not schema or depth > MAX_DEPTH or (depth and "$id" in schema):
            return ANY
        if id(schema) not in self.shapes:
            self.shapes[id(schema)] = ANY  # Until it is known, for a schema that refers to itself.
            try:
                self.shapes[id(schema)] = self.combined(schema, depth + 1)
            except (AttributeError, TypeError):
                return ANY  # A reference led out of the parts that were validated as schemas.
        return self.shapes[id(schema)]

    def combined(self, schema: JsonObject, depth: int) -> Shape:
        target = self.shape(referenced(self.root, schema), depth)
        if "$ref" in schema and self.ref_stands_alone:
            return target
        shape = both(self.own(schema, depth), target)
        for part in schema.get("allOf", ()):
            shape = both(shape, self.shape(part, depth))
        for keyword in ("anyOf", "oneOf"):
            shape = both(shape, either(*(self.shape(part, depth) for part in schema.get(keyword, ()))))
        return shape

    def own(self, schema: JsonObject, depth: int) -> Shape:
        schema = as_file(schema)
        declared = schema.get("type", ALL_KINDS)
        shape = of_kinds(*([declared] if isinstance(declared, str) else declared))
        properties = schema.get("properties", {})
        shape.keys = {key: self.shape(inner, depth) for key, inner in properties.items()}
        defaulted = {key for key, inner in properties.items() if isinstance(inner, dict) and "default" in inner}
        shape.required = frozenset(schema.get("required", ())) - defaulted
        if "patternProperties" not in schema:
            shape.closed = schema.get("additionalProperties") is False
            shape.rest = self.shape(schema.get("additionalProperties"), depth)
        if "prefixItems" not in schema:
            shape.item = self.shape(schema.get("items"), depth)
        shape.rules = {keyword: rule for keyword, rule in schema.items() if keyword in SCALAR_RULES} or None
        if declared == "integer":
            shape.rules = {"type": declared} | (shape.rules or {})
        choices = [schema["const"]] if "const" in schema else schema.get("enum", ())
        return shape if any(isinstance(choice, dict | list) for choice in choices) else both(shape, one_of(choices))
