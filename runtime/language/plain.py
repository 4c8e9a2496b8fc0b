"""Checked copies of JSON data, and its form as text."""

import json
from collections.abc import Iterable, Mapping
from math import isfinite

from runtime.errors import StepError
from runtime.language.data import Json

MAX_SIZE = 16_000_000
"""Characters of text in one value, with each list item or map entry counting as `ENTRY_SIZE` more."""
ENTRY_SIZE = 8
MAX_DEPTH = 100
MAX_INTEGER_BITS = 1024


class ValueFault(Exception):
    """A value cannot be computed or kept. Whoever catches this knows the place."""

    def __init__(self, cause: str, fix: str) -> None:
        super().__init__(f"{cause}. {fix}")
        self.cause = cause
        self.fix = fix


def too_large() -> ValueFault:
    return ValueFault(f"the data is larger than {MAX_SIZE // 1_000_000} MB", "Work on less data at a time.")


def number_too_large() -> ValueFault:
    return ValueFault("a number is too large, or is not a number at all", "Keep numbers finite and below 1e308.")


def checked_number(number: float) -> Json:
    if number.bit_length() <= MAX_INTEGER_BITS if isinstance(number, int) else isfinite(number):
        return number
    raise number_too_large()


def key_text(key: object) -> str:
    if isinstance(key, str):
        return key
    if key is None or isinstance(key, int | float):
        return json.dumps(copy_json(key))
    raise ValueFault(f"a {type(key).__name__} cannot be the key of a map", "Use text for keys.")


class _Copier:
    """Counts as it goes, so a value that holds one part a billion times is refused early."""

    __slots__ = ("room",)

    def __init__(self) -> None:
        self.room = MAX_SIZE

    def copy(self, value: Json, depth: int) -> Json:
        kind = type(value)
        if kind is str:
            self.room -= len(value)
        elif kind is int or kind is float:
            checked_number(value)
        elif value is not None and kind is not bool:
            if depth >= MAX_DEPTH:
                raise ValueFault(f"the data is nested more than {MAX_DEPTH} levels deep", "Flatten it.")
            value = self.map(value, depth + 1) if kind is dict else self.other(value, depth + 1)
        if self.room < 0:
            raise too_large()
        return value

    def map(self, value: Mapping[object, Json], depth: int) -> Json:
        copied, size = {}, 0
        for written, item in value.items():
            key = written if type(written) is str else key_text(written)
            # Most entries are text, and a call for each would double the cost of a copy.
            if type(item) is str:
                size += ENTRY_SIZE + len(key) + len(item)
                copied[key] = item
            else:
                size += ENTRY_SIZE + len(key)
                copied[key] = self.copy(item, depth)
        self.room -= size
        return copied

    def other(self, value: object, depth: int) -> Json:
        if isinstance(value, list | tuple):
            self.room -= ENTRY_SIZE * len(value)
            return [self.copy(item, depth) for item in value] if self.room >= 0 else None
        if isinstance(value, Mapping):
            return self.map(value, depth)
        fix = "Use text, numbers, booleans, null, lists and maps."
        raise ValueFault(f"a {type(value).__name__} is not JSON data", fix)


def copy_json(value: object) -> Json:
    return _Copier().copy(value, 0)


def copy_items(items: Iterable[Json]) -> list[Json]:
    """Stops drawing on `items` as soon as they are too large."""
    copier, copied = _Copier(), []
    for item in items:
        copier.room -= ENTRY_SIZE
        copied.append(copier.copy(item, 1))
    return copied


def size_of(value: Json) -> int:
    """As `MAX_SIZE` counts it."""
    if type(value) is dict:
        return ENTRY_SIZE * len(value) + sum(map(len, value)) + sum(map(size_of, value.values()))
    if type(value) is list:
        return ENTRY_SIZE * len(value) + sum(map(size_of, value))
    return len(value) if type(value) is str else 0


def plain(value: object) -> Json:
    """A fresh copy that shares no list or map with `value`, and is JSON within the limits."""
    try:
        return copy_json(value)
    except ValueFault as fault:
        raise StepError("invalid-output", f"The value cannot be kept: {fault}") from None


_encode = json.JSONEncoder(ensure_ascii=False).encode


def as_text(value: Json) -> str:
    """Text as it is, and anything else as JSON."""
    if isinstance(value, str):
        return value
    return str(value) if type(value) is int else _encode(value)
