"""JSON Schema: validation that never fetches or hangs, and defaults."""

import json
import threading
from collections.abc import Iterator
from functools import lru_cache
from typing import Any
from urllib.parse import unquote

import jsonschema_rs

from runtime.language.data import Json, JsonObject, items_in
from runtime.language.plain import MAX_DEPTH, ValueFault, copy_json, plain
from runtime.language.schema_patterns import pattern_bytes
from runtime.language.wording import dotted, excerpt

MAX_APPLIED = 10_000
"""How many subschemas may apply to one value, since references can multiply them."""
MAX_BACKTRACKED_TEXT = 1000
_LINEAR = jsonschema_rs.RegexOptions()
_BACKTRACKING = jsonschema_rs.FancyRegexOptions(backtrack_limit=10_000)
_FILE_PARTS = {
    "fileId": {"type": "string", "pattern": "^[0-9a-f]{64}$"},
    "name": {"type": "string"},
    "mediaType": {"type": "string"},
    "size": {"type": "integer"},
}
_FILE: JsonObject = {"type": "object", "required": list(_FILE_PARTS), "properties": _FILE_PARTS}


class BadSchema(ValueError):
    def __init__(self, cause: str, path: tuple[str | int, ...] = ()) -> None:
        super().__init__(f"{dotted(path)}: {cause}" if path else cause)
        self.path = path


class Schema:
    def __init__(self, schema: Json) -> None:
        if not isinstance(schema, dict | bool):
            raise BadSchema("a schema must be a map, such as {type: object}")
        try:
            self.schema = copy_json(schema)
            self.pattern_bytes = pattern_bytes(self.schema)
            self._validator = _compile(_with_files(self.schema))
            _Fanout(self.schema).check(self.schema)
        except jsonschema_rs.ValidationError as error:
            raise BadSchema(_cause(error), tuple(error.instance_path)) from None
        except ValueFault as fault:
            raise BadSchema(fault.cause) from None
        except (ValueError, jsonschema_rs.ReferencingError) as error:
            raise BadSchema(excerpt(str(error), 200)) from None
        self._has_defaults = '"default"' in json.dumps(self.schema)
        self._defaults: dict[int, Json] = {}
        self._filling = threading.Lock()

    def error(self, value: Json) -> str | None:
        """What is wrong with the value, starting with the field."""
        try:
            self._validator.validate(value)
        except jsonschema_rs.ValidationError as error:
            return f"{dotted(error.instance_path)}: {_cause(error)}" if error.instance_path else _cause(error)
        except ValueError as error:
            return f"the value is not JSON that can be checked ({excerpt(str(error), 200)})"
        return None

    def with_defaults(self, value: Json) -> Json:
        """Fills in absent properties, in every map that is there or has a default itself. `value` is left as it was."""
        if not self._has_defaults:
            return value
        with self._filling:
            return self._fill(self.schema, value, 0)

    def _fill(self, schema: Json, value: Json, depth: int) -> Json:
        if depth >= MAX_DEPTH or not isinstance(value, dict | list):
            return value
        for part in self._always_applied(schema):
            if isinstance(value, list):
                value = [self._fill(part.get("items"), item, depth + 1) for item in value]
            else:
                value = self._fill_map(part, dict(value), depth + 1)
        return value

    def _fill_map(self, schema: Json, value: dict[str, Json], depth: int) -> Json:
        for key, inner in schema.get("properties", {}).items():
            if key in value:
                value[key] = self._fill(inner, value[key], depth)
            elif defaults := [part["default"] for part in self._always_applied(inner) if "default" in part]:
                value[key] = plain(self._filled_default(inner, defaults[0]))
        return value

    def _filled_default(self, schema: Json, default: Json) -> Json:
        if id(schema) not in self._defaults:
            # Stored before it is filled, which ends the descent into a schema that refers to itself.
            self._defaults[id(schema)] = default
            self._defaults[id(schema)] = self._fill(schema, default, 0)
        return self._defaults[id(schema)]

    def _always_applied(self, schema: Json) -> list[Json]:
        parts = [schema] if isinstance(schema, dict) else []
        for part in parts:
            inner = [referenced(self.schema, part), *part.get("allOf", ())]
            parts += [each for each in inner if isinstance(each, dict) and not any(each is seen for seen in parts)]
        return parts


def schema_for(schema: Json) -> Schema:
    try:
        return _schema_from(json.dumps(schema))
    except (TypeError, RecursionError):
        raise BadSchema("a schema must be JSON data of a sensible depth") from None


@lru_cache(maxsize=1024)
def _schema_from(text: str) -> Schema:
    return Schema(json.loads(text))


def referenced(root: Json, schema: Json) -> Json:
    """What a `$ref` to a JSON pointer within the schema leads to, or None."""
    pointer = schema.get("$ref")
    if not isinstance(pointer, str) or not (pointer == "#" or pointer.startswith("#/")):
        return None
    try:
        for step in unquote(pointer).split("/")[1:]:
            root = root[int(step) if isinstance(root, list) else step.replace("~1", "/").replace("~0", "~")]
    except (LookupError, TypeError, ValueError):
        return None
    return root


def as_file(part: JsonObject) -> JsonObject:
    """`format: file` asks for a reference to a stored file, but a validator applies formats only to text."""
    return _FILE | part if part.get("format") == "file" and part.get("type") in (None, "object") else part


def _with_files(part: Json) -> Json:
    if isinstance(part, list):
        return list(map(_with_files, part))
    if not isinstance(part, dict):
        return part
    return as_file({key: value if key in ("const", "enum") else _with_files(value) for key, value in part.items()})


def _compile(schema: Json) -> jsonschema_rs.Validator:
    options: dict[str, Any] = {"offline": True, "validate_formats": True, "pattern_options": _LINEAR}
    try:
        return jsonschema_rs.validator_for(schema, **options)
    except jsonschema_rs.ValidationError as error:
        if error.instance_path[-1:] != ["pattern"]:
            raise
    return jsonschema_rs.validator_for(schema, keywords={"pattern": _BacktrackingPattern}, **options)


class _BacktrackingPattern:
    """Tool schemas often look ahead, which no linear engine can. Such a pattern is safe on short text only."""

    def __init__(self, parent_schema: Json, value: Json, schema_path: Json) -> None:
        self.longest: int | None = None
        try:
            self.validator = jsonschema_rs.validator_for({"pattern": value}, pattern_options=_LINEAR)
        except jsonschema_rs.ValidationError:
            self.validator = jsonschema_rs.validator_for({"pattern": value}, pattern_options=_BACKTRACKING)
            self.longest = MAX_BACKTRACKED_TEXT

    def validate(self, instance: Json) -> None:
        if self.longest and isinstance(instance, str) and len(instance) > self.longest:
            raise ValueError(f"a pattern with look-around can check at most {self.longest} characters")
        if error := next(self.validator.iter_errors(instance), None):
            raise ValueError(_cause(error))


class _Fanout:
    """Refuses references that apply a vast number of subschemas to one value."""

    def __init__(self, root: Json) -> None:
        self.root = root
        self.counts: dict[int, int] = {}

    def check(self, part: Json) -> None:
        if isinstance(part, dict) and "$ref" in part and self.count(part, 0) > MAX_APPLIED:
            raise ValueError(f"its references apply more than {MAX_APPLIED:,} schemas to one value")
        for inner in items_in(part):
            self.check(inner)

    def count(self, schema: Json, depth: int) -> int:
        if depth > MAX_DEPTH:
            raise ValueError(f"its references chain more than {MAX_DEPTH} deep")
        if id(schema) not in self.counts:
            self.counts[id(schema)] = 1
            self.counts[id(schema)] += sum(self.count(inner, depth + 1) for inner in self.applied(schema))
        return self.counts[id(schema)]

    def applied(self, schema: Json) -> Iterator[Json]:
        parts = [referenced(self.root, schema), *(schema.get(key) for key in ("not", "if", "then", "else"))]
        for key in ("allOf", "anyOf", "oneOf"):
            parts += schema[key] if isinstance(schema.get(key), list) else []
        return (part for part in parts if isinstance(part, dict))


def _cause(error: jsonschema_rs.ValidationError) -> str:
    """The message starts with the whole value, so a long one is cut in the middle."""
    message = error.message
    return message if len(message) <= 400 else f"{message[:100]} … {message[-250:]}"
