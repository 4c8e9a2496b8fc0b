"""A workflow's `state`: its reducers, and the bookkeeping that finds conflicting writes."""

import json
from collections.abc import Callable, Hashable
from copy import copy
from dataclasses import dataclass, field
from typing import Annotated

from pydantic import Field

from runtime.errors import StepError
from runtime.language.data import Json, JsonObject, identity_of
from runtime.language.plain import ENTRY_SIZE, MAX_SIZE, ValueFault, checked_number, size_of, too_large
from runtime.language.wording import kind_phrase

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


def _kind(value: Json) -> type:
    return float if type(value) is int else type(value)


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
    "set_union": _extend,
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
    members: Annotated[dict[str, set[Hashable]], Field(exclude=True)] = field(default_factory=dict)
    """What each `set_union` key holds, so that a write need not search it."""
    sizes: Annotated[dict[str, int], Field(exclude=True)] = field(default_factory=dict)
    """About how large each growing key is, so that a write need not measure it."""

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
            merged = self._unseen(key, value) if reducer == "set_union" else value
            self.values[key] = REDUCERS[reducer](self.values.get(key), merged)
        if self.log is not None:
            self.log.append(writes)
        return past

    def _unseen(self, key: str, values: list[Json]) -> list[Json]:
        if key not in self.members:
            self.members[key] = set(map(identity_of, self.values.get(key) or ()))
        unseen = []
        for value in values:
            if (identity := identity_of(value)) not in self.members[key]:
                self.members[key].add(identity)
                unseen.append(value)
        return unseen

    def require_mergeable(self, key: str, reducer: str, value: Json) -> None:
        """The fold must never fail, and a key's default may be of any kind."""
        current = self.values.get(key)
        kinds = {_kind(current), _kind([] if reducer == "append" else value)}
        if reducer != "replace" and current is not None and len(kinds) > 1:
            cause = f'"{key}" holds {kind_phrase(current)}, which {reducer} cannot merge {kind_phrase(value)} into.'
            raise StepError("invalid-output", f"{cause} Correct its default or its reducer.")
        try:
            if reducer == "add":
                checked_number((current or 0) + value)
            elif reducer not in ("replace", "max") and self.log is None:  # A map measures its items' writes.
                self._require_room(key, reducer, value)
        except (ValueFault, OverflowError):
            raise StepError("invalid-output", f'"{key}" would grow too large for one value. Keep less in it.') from None

    def _require_room(self, key: str, reducer: str, value: Json) -> None:
        current = self.values.get(key)
        self.sizes[key] = (self.sizes.get(key) or size_of(current)) + ENTRY_SIZE + size_of(value)
        if self.sizes[key] > MAX_SIZE:
            trial = Store({key: current})
            trial.write({key: value}, {key: reducer}, 0, {})
            self.sizes[key] = size_of(trial.values[key])
            if self.sizes[key] > MAX_SIZE:
                raise too_large()

    def is_stale(self, key: str, past: Past) -> bool:
        """Whether something that did not lead to this branch has replaced the key."""
        return self.versions.get(key) != past.get(key)
