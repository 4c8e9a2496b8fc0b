"""Plain JSON data: the only thing that workflows compute with and journals store."""

from collections.abc import Hashable, Iterable
from typing import Any, TypeAlias

Json: TypeAlias = Any
JsonObject: TypeAlias = dict[str, Any]


def same_json(left: Json, right: Json) -> bool:
    """Numbers compare by value, but unlike in Python `true` is not `1`."""
    if isinstance(left, dict) and isinstance(right, dict):
        return left.keys() == right.keys() and all(same_json(value, right[key]) for key, value in left.items())
    if isinstance(left, list) and isinstance(right, list):
        return len(left) == len(right) and all(map(same_json, left, right))
    return isinstance(left, bool) == isinstance(right, bool) and bool(left == right)


def identity_of(value: Json) -> Hashable:
    """For a set or a key: equal exactly when the values are the same JSON."""
    if isinstance(value, dict):
        return frozenset((key, identity_of(item)) for key, item in value.items())
    if isinstance(value, list):
        return tuple(map(identity_of, value))
    return ... if value is True else NotImplemented if value is False else value


def items_in(value: Json) -> Iterable[Json]:
    """A map's values or a list's items. Nothing else has any."""
    return value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
