"""Maps and missing values"""

from jinja2 import Undefined

from runtime.language.data import Json, JsonObject
from runtime.language.expressions.lookup import defined
from runtime.language.filters.lists import order_by
from runtime.language.filters.registry import FILTERS
from runtime.language.plain import ValueFault, copy_json, key_text
from runtime.language.wording import choose_from, excerpt

SORT_POSITIONS = {"key": 0, "value": 1}


@FILTERS.declare("default", "d", guards=True)
def default(value: Json, default_value: Json = "", boolean: Json = False) -> Json:
    """Stands in for what is missing anywhere on the path. With `true`, also for null, false, 0 and what is empty.

    `{'a': 1}.b.c | default('none')` → `"none"`
    """
    return default_value if isinstance(value, Undefined) or (defined(boolean) and not value) else value


@FILTERS.declare()
def keys(map: JsonObject) -> list[str]:
    """The keys. `{'a': 1} | keys` → `["a"]`"""
    return list(map)


@FILTERS.declare()
def values(map: JsonObject) -> list[Json]:
    """The values. `{'a': 1} | values` → `[1]`"""
    return list(map.values())


@FILTERS.declare()
def items(map: JsonObject) -> list[Json]:
    """Pairs of key and value. `{'a': 1} | items` → `[["a", 1]]`"""
    return [[key, value] for key, value in map.items()]


@FILTERS.declare()
def dictsort(map: JsonObject, case_sensitive: bool = False, by: str = "key", reverse: bool = False) -> list[Json]:
    """Pairs in order of `key` or `value`. `{'b': 1, 'a': 2} | dictsort` → `[["a", 2], ["b", 1]]`"""
    if by not in SORT_POSITIONS:
        raise ValueFault(f'"dictsort" cannot sort by "{excerpt(by)}"', choose_from(by, SORT_POSITIONS))
    return sorted(items(map), key=order_by(SORT_POSITIONS[by], case_sensitive), reverse=reverse)


@FILTERS.declare()
def from_items(pairs: list[Json]) -> JsonObject:
    """A map from pairs of key and value. `[['a', 1]] | from_items` → `{"a": 1}`"""
    if not all(isinstance(pair, list) and len(pair) == 2 for pair in pairs):
        raise ValueFault('"from_items" needs pairs', "Give it a list such as [['a', 1]].")
    return {key_text(key): value for key, value in pairs}


@FILTERS.declare()
def combine(map: JsonObject, other: JsonObject) -> JsonObject:
    """The keys of both maps; the second wins. `{'a': 1} | combine({'b': 2})` → `{"a": 1, "b": 2}`"""
    combined: JsonObject = copy_json(map | other)
    return combined
