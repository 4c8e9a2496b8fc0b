"""The tools of a large API repeat the same few schemas hundreds of times. Stored and loaded, each is held once."""

import json
from collections.abc import Callable

from runtime.language.data import Json, JsonObject

_SCHEMAS = ("input_schema", "output_schema")


def pack(tools: list[JsonObject]) -> tuple[list[JsonObject], list[Json]]:
    """The tools with a number in the place of their properties and of each definition, and what those stand for."""
    numbers: dict[str, int] = {}
    by_identity: dict[int, int] = {}

    def number(part: Json) -> int:
        if id(part) not in by_identity:
            by_identity[id(part)] = numbers.setdefault(json.dumps(part), len(numbers))
        return by_identity[id(part)]

    return [_swapped(tool, number) for tool in tools], [json.loads(text) for text in numbers]


def unpack(tools: list[JsonObject], parts: list[Json]) -> list[JsonObject]:
    return [_swapped(tool, parts.__getitem__) for tool in tools] if parts else tools


def _swapped(tool: JsonObject, swap: Callable[[Json], Json]) -> JsonObject:
    def within(schema: JsonObject) -> JsonObject:
        swapped = {"properties": swap(schema["properties"])} if "properties" in schema else {}
        if isinstance(schema.get("$defs"), dict):
            swapped["$defs"] = {name: swap(part) for name, part in schema["$defs"].items()}
        return schema | swapped

    return tool | {key: within(tool[key]) for key in _SCHEMAS if tool[key]}
