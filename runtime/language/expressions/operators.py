"""Operators with JSON's types: booleans are not numbers, and no result outgrows the limits."""

import operator
import re
from collections.abc import Callable, Iterator

from jinja2 import Undefined

from runtime.language.data import Json, same_json
from runtime.language.expressions.budget import check_time, reserve
from runtime.language.plain import (
    ENTRY_SIZE,
    MAX_INTEGER_BITS,
    ValueFault,
    as_text,
    checked_number,
    copy_items,
    key_text,
    number_too_large,
)
from runtime.language.wording import kind_phrase

NUMBERS = (int, float)
CONVERT = 'Convert with "| int", "| float" or "| string"; "~" joins anything as text.'
Binary = Callable[[Json, Json], Json]
_PLACEHOLDER = re.compile(r"%(?:\(([^()]*)\))?([-+ #0]*+)(\d*+)(?:\.(\d*+))?(.?)", re.DOTALL)


def mismatch(symbol: str, *operands: Json) -> ValueFault:
    return ValueFault(f'"{symbol}" does not work on {" and ".join(map(kind_phrase, operands))}', CONVERT)


def _arithmetic(symbol: str, compute: Binary, otherwise: Binary | None = None) -> Binary:
    def apply(left: Json, right: Json) -> Json:
        if type(left) in NUMBERS and type(right) in NUMBERS:
            return checked_number(compute(left, right))
        check_time()
        result = otherwise(left, right) if otherwise else None
        if result is None:
            raise mismatch(symbol, left, right)
        return result

    return apply


def _chain(left: Json, right: Json) -> Json:
    if type(left) is str and type(right) is str:
        return concatenate(left, right)
    if type(left) is list and type(right) is list:
        return copy_items(left + right)
    return None


def _repeat(left: Json, right: Json) -> Json:
    sequence, times = (right, left) if type(left) is int else (left, right)
    if type(times) is not int or type(sequence) not in (str, list):
        return None
    if type(sequence) is str:
        reserve(len(sequence) * times)
        return sequence * times
    reserve(len(sequence) * times * ENTRY_SIZE)
    return copy_items(sequence * times)


def _power(base: float, exponent: float) -> Json:
    if isinstance(base, int) and exponent * (base.bit_length() - 1) > MAX_INTEGER_BITS:
        raise number_too_large()
    result = base**exponent
    if isinstance(result, complex):
        raise ValueFault("a negative number has no fractional power", 'Take "| abs" first.')
    return result


def interpolate(pattern: Json, values: Json) -> str | None:
    """`%` on text, a placeholder at a time so that no width can pad past the limit."""
    if type(pattern) is not str:
        return None
    waiting = list(reversed(values)) if isinstance(values, list) else [values]

    def fill(placeholder: re.Match[str]) -> str:
        key, flags, width, precision, conversion = placeholder.groups()
        if conversion == "%":
            return "%"
        if not (waiting if key is None else isinstance(values, dict) and key in values):
            raise ValueFault(f'there is no value for "{placeholder[0]}"', 'Pass one, or write "%%" for a percent sign.')
        value = waiting.pop() if key is None else values[key]
        return _format_one(value, flags, width, precision, conversion)

    text = _PLACEHOLDER.sub(fill, pattern)
    if waiting and not isinstance(values, dict):
        raise ValueFault("there are more values than placeholders", 'Add a "%s" for each value.')
    return text


def _format_one(value: Json, flags: str, width: str, precision: str | None, conversion: str) -> str:
    if conversion != "s" and (type(value) not in NUMBERS or conversion not in tuple("dioxXeEfFgG")):
        raise ValueFault(
            f'"%{conversion}" cannot format {kind_phrase(value)}', 'Use "%s", or "%d" or "%f" on a number.'
        )
    check_time()
    value = as_text(value) if conversion == "s" else value
    reserve(int(width or 0) + int(precision or 0) + len(as_text(value)))
    return f"%{flags}{width}{'' if precision is None else '.' + precision}{conversion}" % (value,)


ARITHMETIC = {
    "+": _arithmetic("+", operator.add, _chain),
    "-": _arithmetic("-", operator.sub),
    "*": _arithmetic("*", operator.mul, _repeat),
    "/": _arithmetic("/", operator.truediv),
    "//": _arithmetic("//", operator.floordiv),
    "%": _arithmetic("%", operator.mod, interpolate),
    "**": _arithmetic("**", _power),
}


def signed(value: Json, symbol: str) -> Json:
    if type(value) not in NUMBERS:
        raise mismatch(symbol, value)
    return -value if symbol == "-" else value


def concatenate(*parts: Json) -> str:
    texts = []
    for part in parts:
        check_time()
        texts.append(as_text(part))
    reserve(sum(map(len, texts)))
    return "".join(texts)


def equal(left: Json, right: Json) -> bool:
    if type(left) in (list, dict):
        check_time()
    # Python's own comparison is quick, and errs only in taking true for 1.
    return bool(left == right) and same_json(left, right)


def contained(item: Json, container: Json) -> bool:
    check_time()
    if type(container) is list:
        return item in container and (type(item) is str or any(equal(item, other) for other in container))
    if type(container) is dict and type(item) not in (list, dict):
        return key_text(item) in container
    if type(container) is str and type(item) is str:
        return item in container
    raise mismatch("in", item, container)


def _ordering(symbol: str, holds: Binary) -> Binary:
    def apply(left: Json, right: Json) -> Json:
        if (type(left) in NUMBERS and type(right) in NUMBERS) or (type(left) is str and type(right) is str):
            return holds(left, right)
        raise mismatch(symbol, left, right)

    return apply


ORDERINGS = {"lt": "<", "lteq": "<=", "gt": ">", "gteq": ">="}
COMPARISONS: dict[str, Binary] = {
    "eq": equal,
    "ne": lambda left, right: not equal(left, right),
    "in": contained,
    "notin": lambda item, container: not contained(item, container),
    "lt": _ordering("<", operator.lt),
    "lteq": _ordering("<=", operator.le),
    "gt": _ordering(">", operator.gt),
    "gteq": _ordering(">=", operator.ge),
}


def compare_chain(left: Json, *steps: Json) -> bool:
    """`a < b < c`, given as `a, "lt", b, "lt", c`."""
    for name, right in zip(steps[::2], steps[1::2], strict=True):
        if not COMPARISONS[name](left, right):
            return False
        left = right
    return True


def sliced(sequence: Json, *bounds: Json) -> Json:
    if isinstance(sequence, Undefined):
        return sequence
    if type(sequence) not in (list, str):
        raise ValueFault(f"{kind_phrase(sequence)} cannot be sliced", "Slice text or a list.")
    if any(bound is not None and type(bound) is not int for bound in bounds):
        raise ValueFault("the ends of a slice must be whole numbers", 'Convert them with "| int".')
    part = sequence[slice(*bounds)]
    reserve(len(part))
    return part


def make_list(*items: Json) -> list[Json]:
    check_time()
    return copy_items(items)


def make_map(*keys_and_values: Json) -> Json:
    entries = make_list(*keys_and_values)
    return dict(zip(map(key_text, entries[::2]), entries[1::2], strict=True))


def each(items: Json) -> Iterator[Json]:
    """What a `for` block walks."""
    if type(items) not in (list, dict, str):
        raise ValueFault(f'"for" cannot go through {kind_phrase(items)}', "Give it a list or a map.")
    for item in items:
        check_time()
        yield item
