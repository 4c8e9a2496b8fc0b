"""What is known of a value before it exists. A shape may allow more than can happen, never less."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache

from runtime.language.data import Json, JsonObject
from runtime.language.wording import KINDS, kinds_phrase

ALL_KINDS = frozenset({"string", "number", "boolean", "array", "object", "null"})
MAX_DEPTH = 8
"""Shapes are combined this deep. Below that they are unknown."""
MAX_VALUES = 100
MAX_KNOWN_TEXT = 2000


@dataclass(slots=True, eq=False)
class Shape:
    """Shapes are shared and cached: never change one."""

    kinds: frozenset[str] = ALL_KINDS
    keys: Mapping[str, "Shape"] = field(default_factory=dict)
    required: frozenset[str] = frozenset()
    closed: bool = False
    """A map has no keys but `keys`."""
    rest: "Shape | None" = None
    """What a map's other keys hold."""
    item: "Shape | None" = None
    values: tuple[Json, ...] = ()
    """If there are any, the value is one of these scalars."""
    prefix: str = ""
    """What text starts with."""
    rules: JsonObject | None = None
    """The JSON Schema keywords that limit a scalar, such as `minimum`."""

    @property
    def phrase(self) -> str:
        return kinds_phrase(self.kinds)

    @property
    def items(self) -> "Shape":
        return self.item or ANY

    @property
    def texts(self) -> list[str]:
        """The texts that it can be, or none if that is not known."""
        return [value for value in self.values if isinstance(value, str)]

    @property
    def only_text(self) -> str | None:
        return self.values[0] if len(self.values) == 1 and type(self.values[0]) is str else None

    def at(self, key: str) -> "Shape":
        return self.keys.get(key) or self.rest or ANY

    def lacks(self, key: str) -> bool:
        return self.closed and key not in self.keys


def of_kinds(*kinds: str) -> Shape:
    return Shape(frozenset("number" if kind == "integer" else kind for kind in kinds))


ANY = Shape()
TEXT, NUMBER, BOOLEAN, LIST, MAP = map(of_kinds, ("string", "number", "boolean", "array", "object"))
NULL = Shape(frozenset({"null"}), values=(None,))
_KINDS_OF = {python_type: of_kinds(kind).kinds for python_type, kind in KINDS.items()}


def record(keys: Mapping[str, Shape], /, required: Iterable[str] | None = None) -> Shape:
    return Shape(MAP.kinds, keys, frozenset(keys if required is None else required), closed=True)


def list_of(item: Shape) -> Shape:
    return Shape(LIST.kinds, item=item)


def one_of(values: Iterable[Json]) -> Shape:
    scalars = tuple(values)
    kinds = frozenset[str]().union(*(_KINDS_OF[type(value)] for value in scalars))
    return Shape(kinds, values=scalars) if scalars else ANY


def of_data(value: Json) -> Shape:
    if type(value) is dict:
        return record({key: of_data(item) for key, item in value.items()})
    if type(value) is list:
        return list_of(either(*map(of_data, value)))
    return TEXT if type(value) is str and len(value) > MAX_KNOWN_TEXT else _of_scalar(value)


@lru_cache(maxsize=4096, typed=True)
def _of_scalar(value: Json) -> Shape:
    return NULL if value is None else Shape(_KINDS_OF[type(value)], values=(value,))


def either(*shapes: Shape, depth: int = 0) -> Shape:
    distinct = tuple(dict.fromkeys(shapes)) if len(shapes) > 1 else shapes
    if len(distinct) == 1:
        return distinct[0]
    return ANY if not distinct or ANY in distinct or depth > MAX_DEPTH else _either(distinct, depth + 1)


@lru_cache(maxsize=2048)
def _either(shapes: tuple[Shape, ...], depth: int) -> Shape:
    merged = Shape(frozenset[str]().union(*(shape.kinds for shape in shapes)))
    if all(shape.values for shape in shapes) and sum(len(shape.values) for shape in shapes) <= MAX_VALUES:
        merged.values = tuple(value for shape in shapes for value in shape.values)
    if "array" in merged.kinds:
        merged.item = either(*(shape.items for shape in shapes if "array" in shape.kinds), depth=depth)
    if maps := [shape for shape in shapes if "object" in shape.kinds]:
        rests = [shape.rest or ANY for shape in maps if not shape.closed]
        by_key = defaultdict(list)
        for shape in maps:
            for key, held in shape.keys.items():
                by_key[key].append(held)
        merged.closed, merged.rest = not rests, either(*rests, depth=depth)
        others = [merged.rest] if rests else []
        merged.keys = {
            key: either(*held, *(others if len(held) < len(maps) else ()), depth=depth) for key, held in by_key.items()
        }
        merged.required = frozenset.intersection(*(shape.required for shape in maps))
    return merged


@lru_cache(maxsize=2048)
def both(one: Shape, other: Shape, depth: int = 0) -> Shape:
    if other is ANY or depth > MAX_DEPTH or one.kinds.isdisjoint(other.kinds):
        return one
    if one is ANY:
        return other
    shared = (key for key in {**one.keys, **other.keys} if not one.lacks(key) and not other.lacks(key))
    return Shape(
        one.kinds & other.kinds,
        {key: both(one.at(key), other.at(key), depth + 1) for key in shared},
        one.required | other.required,
        one.closed or other.closed,
        one.rest or other.rest,
        both(one.items, other.items, depth + 1),
        one.values or other.values,
        one.prefix,
        one.rules or other.rules,
    )
