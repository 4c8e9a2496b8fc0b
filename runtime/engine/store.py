"""A workflow's `state`: its reducers, and the bookkeeping that finds conflicting writes."""

import json
from collections.abc import Callable
from copy import copy
from dataclasses import dataclass, field

from runtime.language.data import Json, JsonObject, same_json

Past = dict[str, int]
"""What led to a branch: for each `replace` key, the seq of the last write it has seen. Never changed in place."""


def merge_pasts(one: Past, other: Past) -> Past:
    if one is other or not other:
        return one
    return one | {key: seq for key, seq in other.items() if seq > one.get(key, 0)}


def _append(current: Json, value: Json) -> Json:
    return _extend(current, [value])


def _extend(current: Json, values: Json) -> Json:
    current = current or []
    current.extend(values)
    return current


def _set_union(current: Json, values: Json) -> Json:
    current = current or []
    for value in values:
        if value not in current or not any(same_json(value, known) for known in current):
            current.append(value)
    return current


def _merge_object(current: Json, values: Json) -> Json:
    current = current or {}
    current.update(values)
    return current


# They change `current` in place, so that a long run's appends cost the same as its first.
REDUCERS: dict[str, Callable[[Json, Json], Json]] = {
    "replace": lambda current, value: value,
    "append": _append,
    "extend": _extend,
    "add": lambda current, value: (current or 0) + value,
    "max": lambda current, value: value if current is None else max(current, value),
    "merge_object": _merge_object,
    "set_union": _set_union,
}


def written_value_schema(reducer: str, declared: JsonObject) -> Json:
    """What one write to a key must look like, given what the key holds."""
    element = declared.get("items", {})
    match reducer:
        case "replace":
            return declared
        case "append":
            return element
        case "extend" | "set_union":
            return {"type": "array", "items": element}
        case "merge_object":
            return {"type": "object"}
        case "max" if "string" in json.dumps(declared.get("type")):
            return {"type": "string"}
        case _:
            return {"type": "number"}


@dataclass(slots=True)
class Store:
    values: JsonObject
    versions: Past = field(default_factory=dict)
    owned: list[str] = field(default_factory=list)
    """Keys whose value nobody else holds, and so may change in place."""
    log: list[JsonObject] | None = None
    """A map item's own writes, to be merged when the map ends."""

    def fork(self) -> "Store":
        self.owned.clear()
        return Store(dict(self.values), dict(self.versions), log=[])

    def write(self, writes: JsonObject, reducers: dict[str, str], seq: int, past: Past) -> Past:
        for key, value in writes.items():
            reducer = reducers[key]
            if reducer == "replace":
                self.versions[key] = seq
                past = past | {key: seq}
            elif key not in self.owned:
                self.values[key] = copy(self.values.get(key))
                self.owned.append(key)
            self.values[key] = REDUCERS[reducer](self.values.get(key), value)
        if self.log is not None:
            self.log.append(writes)
        return past

    def is_stale(self, key: str, past: Past) -> bool:
        """Whether something that did not lead to this branch has replaced the key."""
        return self.versions.get(key) != past.get(key)
