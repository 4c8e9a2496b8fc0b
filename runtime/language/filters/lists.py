"""Lists"""

import itertools
from collections.abc import Callable, Hashable, Iterator

from jinja2 import Undefined, filters

from runtime.language.data import Json, JsonObject, identity_of
from runtime.language.expressions.budget import check_time, reserve
from runtime.language.expressions.lookup import defined, follow, nothing
from runtime.language.expressions.operators import ARITHMETIC, NUMBERS, mismatch
from runtime.language.filters.registry import FILTERS, TESTS, Function, Registry
from runtime.language.plain import ENTRY_SIZE, ValueFault, as_text, copy_items, size_of

Attribute = str | int | None


def _pick(item: Json, attribute: Attribute, default: Json = ...) -> Json:
    check_time()
    found = item if attribute is None else follow(item, attribute)
    if default is not ... and isinstance(found, Undefined):
        return default
    return defined(found, "If some items lack it, leave them out first with \"selectattr(…, 'defined')\".")


def _folded(value: Json, case_sensitive: bool) -> Json:
    if case_sensitive or not isinstance(value, str):
        return value
    reserve(len(value))
    return value.lower()


def order_by(attribute: Attribute, case_sensitive: bool) -> Callable[[Json], Json]:
    paths = attribute.split(",") if isinstance(attribute, str) else [attribute]
    return lambda item: [_folded(_pick(item, path), case_sensitive) for path in paths]


def _named(registry: Registry, arguments: tuple[Json, ...], options: JsonObject) -> Function:
    function = registry.find(as_text(arguments[0]))
    function.check_arguments(len(arguments), list(options))
    return function


@FILTERS.declare("length", "count")
def length(value: list[Json] | JsonObject | str) -> int:
    """The number of items, keys or characters. `[4, 5] | length` → `2`"""
    return len(value)


@FILTERS.declare("list")
def to_list(value: list[Json] | str) -> list[Json]:
    """The characters of text, or the keys of a map. `'ab' | list` → `["a", "b"]`"""
    reserve(len(value) * ENTRY_SIZE)
    return list(value)


@FILTERS.declare()
def first(items: list[Json] | str) -> Json:
    """The first item; missing if there is none. `[4, 5] | first` → `4`"""
    return items[0] if items else nothing("an empty list has no first item")


@FILTERS.declare()
def last(items: list[Json] | str) -> Json:
    """The last item; missing if there is none. `[4, 5] | last` → `5`"""
    return items[-1] if items else nothing("an empty list has no last item")


@FILTERS.declare()
def reverse(items: list[Json] | str) -> list[Json] | str:
    """Back to front. `[4, 5] | reverse` → `[5, 4]`"""
    return items[::-1]


@FILTERS.declare()
def join(items: list[Json], d: str = "", attribute: Attribute = None) -> str:
    """The items as text, with `d` between them. `['a', 1] | join('-')` → `"a-1"`"""
    texts = [as_text(_pick(item, attribute)) for item in items]
    reserve(len(d) * len(texts))
    return d.join(texts)


@FILTERS.declare()
def sort(
    items: list[Json], reverse: bool = False, case_sensitive: bool = False, attribute: Attribute = None
) -> list[Json]:
    """In order. `attribute` may name several keys, as `'a,b'`. `[2, 3, 1] | sort` → `[1, 2, 3]`"""
    return sorted(items, key=order_by(attribute, case_sensitive), reverse=reverse)


@FILTERS.declare()
def unique(items: list[Json], case_sensitive: bool = False, attribute: Attribute = None) -> list[Json]:
    """Without repeats, in first-seen order. `[2, 1, 2] | unique` → `[2, 1]`"""
    kept: dict[Hashable, Json] = {}
    for item in items:
        kept.setdefault(identity_of(_folded(_pick(item, attribute), case_sensitive)), item)
    return list(kept.values())


@FILTERS.declare("min")
def smallest(items: list[Json], case_sensitive: bool = False, attribute: Attribute = None) -> Json:
    """The smallest item; missing if there is none. `[2, 1] | min` → `1`"""
    return min(items, key=order_by(attribute, case_sensitive), default=nothing("an empty list has no smallest item"))


@FILTERS.declare("max")
def largest(items: list[Json], case_sensitive: bool = False, attribute: Attribute = None) -> Json:
    """The largest item; missing if there is none. `[{'n': 1}, {'n': 2}] | max(attribute='n')` → `{"n": 2}`"""
    return max(items, key=order_by(attribute, case_sensitive), default=nothing("an empty list has no largest item"))


@FILTERS.declare("sum")
def total(items: list[Json], attribute: Attribute = None, start: float = 0) -> float:
    """Adds up numbers. `[{'n': 1}, {'n': 2}] | sum('n')` → `3`"""
    for number in (_pick(item, attribute) for item in items):
        if type(number) not in NUMBERS:
            raise mismatch("sum", number)
        start = ARITHMETIC["+"](start, number)
    return start


@FILTERS.declare("map")
def transform(items: list[Json], *filter: Json, **options: Json) -> list[Json]:
    """Applies a filter to each item, or reads its `attribute`, with an optional `default`.

    `[{'n': 'a'}] | map(attribute='n') | map('upper')` → `["A"]`
    """
    if filter:
        function = _named(FILTERS, filter, options)
        return copy_items(defined(function.call(item, *filter[1:], **options)) for item in items)
    if options.keys() - {"default"} != {"attribute"}:
        raise ValueFault('"map" needs a filter or an attribute', "Write map('upper') or map(attribute='name').")
    return copy_items(_pick(item, options["attribute"], options.get("default", ...)) for item in items)


def _passing(items: list[Json], attribute: Attribute, test: tuple[Json, ...], wanted: bool) -> Iterator[Json]:
    function = _named(TESTS, test, {}) if test else None
    for item in items:
        value = follow(item, attribute) if function and function.guards and attribute else _pick(item, attribute)
        if bool(function.call(value, *test[1:]) if function else value) is wanted:
            yield item


@FILTERS.declare()
def select(items: list[Json], *test: Json) -> list[Json]:
    """The items that pass a test, or that are not empty. `[1, 2, 3] | select('gt', 1)` → `[2, 3]`"""
    return list(_passing(items, None, test, wanted=True))


@FILTERS.declare()
def reject(items: list[Json], *test: Json) -> list[Json]:
    """The items that fail a test. `[1, null] | reject('null')` → `[1]`"""
    return list(_passing(items, None, test, wanted=False))


@FILTERS.declare()
def selectattr(items: list[Json], attribute: str | int, *test: Json) -> list[Json]:
    """The items whose key passes a test. `[{'n': 1}, {}] | selectattr('n', 'defined')` → `[{"n": 1}]`"""
    return list(_passing(items, attribute, test, wanted=True))


@FILTERS.declare()
def rejectattr(items: list[Json], attribute: str | int, *test: Json) -> list[Json]:
    """The items whose key fails a test. `[{'n': 1}, {'n': 2}] | rejectattr('n', 'eq', 1)` → `[{"n": 2}]`"""
    return list(_passing(items, attribute, test, wanted=False))


@FILTERS.declare()
def groupby(items: list[Json], attribute: str | int, default: Json = None, case_sensitive: bool = False) -> list[Json]:
    """Pairs of a key's value and the items that have it. `[{'n': 1}] | groupby('n')` → `[[1, [{"n": 1}]]]`"""
    reserve(size_of(default) * len(items))  # Sorting may compare all of it for each item, and cannot be stopped.
    default = ... if default is None else default

    def key(item: Json) -> Json:
        return _folded(_pick(item, attribute, default), case_sensitive)

    groups = (list(group) for _, group in itertools.groupby(sorted(items, key=key), key))
    return copy_items([_pick(group[0], attribute, default), group] for group in groups)


def _check_count(name: str, count: int) -> None:
    if count < 1:
        raise ValueFault(f'"{name}" needs a count of at least 1', "Raise the count.")
    reserve(count * ENTRY_SIZE)


@FILTERS.declare()
def batch(items: list[Json], linecount: int, fill_with: Json = None) -> list[Json]:
    """Cuts into lists of a given length. `[1, 2, 3] | batch(2)` → `[[1, 2], [3]]`"""
    _check_count("batch", linecount)
    return copy_items(filters.do_batch(items, linecount, fill_with))


@FILTERS.declare("slice")
def columns(items: list[Json], slices: int, fill_with: Json = None) -> list[Json]:
    """Cuts into a given number of lists. `[1, 2, 3] | slice(2)` → `[[1, 2], [3]]`"""
    _check_count("slice", slices)
    return copy_items(filters.sync_do_slice(items, slices, fill_with))


@FILTERS.declare()
def flatten(items: list[Json]) -> list[Json]:
    """Opens one level of inner lists. `[[1, 2], 3] | flatten` → `[1, 2, 3]`"""
    return [inner for item in items for inner in (item if isinstance(item, list) else [item])]


@FILTERS.declare("zip")
def paired(items: list[Json], others: list[Json]) -> list[Json]:
    """Pairs items by position, as far as both lists go. `[1, 2] | zip(['a', 'b'])` → `[[1, "a"], [2, "b"]]`"""
    return copy_items(zip(items, others, strict=False))
