"""Numbers"""

import math
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_UP, Context, Decimal

from jinja2 import filters

from runtime.language.data import Json
from runtime.language.expressions.budget import reserve
from runtime.language.expressions.lookup import nothing
from runtime.language.filters.registry import FILTERS, FUNCTIONS
from runtime.language.plain import ENTRY_SIZE, ValueFault, as_text, checked_number
from runtime.language.wording import choose_from, excerpt

ROUNDINGS = {"common": ROUND_HALF_UP, "ceil": ROUND_CEILING, "floor": ROUND_FLOOR}
MAX_PLACES = 300
_EXACT = Context(prec=1000)


def _no_number(value: Json, default: Json) -> Json:
    # Jinja gives 0 here, which would turn a misread amount into a wrong one.
    return nothing(f'"{excerpt(as_text(value))}" is not a number') if default is None else default


@FILTERS.declare("int")
def to_int(value: Json, default: Json = None, base: int = 10) -> Json:
    """A whole number, dropping any fraction. What is no number gives `default`, or is missing. `'42' | int` → `42`"""
    try:
        return checked_number(int(value, base) if isinstance(value, str) else int(value))
    except (TypeError, ValueError):
        number = to_float(value)
        return int(number) if type(number) is float and base == 10 else _no_number(value, default)


@FILTERS.declare("float")
def to_float(value: Json, default: Json = None) -> Json:
    """A number. What is no number gives `default`, or is missing. `'1.5' | float` → `1.5`"""
    try:
        number = float(value)
    except (TypeError, ValueError):
        number = math.nan
    return number if math.isfinite(number) else _no_number(value, default)


@FILTERS.declare("abs")
def absolute(number: float) -> float:
    """Without its sign. `-3 | abs` → `3`"""
    return abs(number)


@FILTERS.declare("round")
def rounded(number: float, precision: int = 0, method: str = "common") -> float:
    """Rounds halves away from zero, or by the method `ceil` or `floor`. `2.675 | round(2)` → `2.68`"""
    if method not in ROUNDINGS:
        raise ValueFault(f'"round" has no method "{excerpt(method)}"', choose_from(method, ROUNDINGS))
    step = Decimal(1).scaleb(-max(-MAX_PLACES, min(precision, MAX_PLACES)))
    result: float = checked_number(type(number)(Decimal(str(number)).quantize(step, ROUNDINGS[method], _EXACT)))
    return result


@FILTERS.declare()
def filesizeformat(size: float, binary: bool = False) -> str:
    """Bytes as people read them. `1500 | filesizeformat` → `"1.5 kB"`"""
    return filters.do_filesizeformat(size, binary)


@FUNCTIONS.declare("range")
def count_up(start: int, stop: int | None = None, step: int = 1) -> list[int]:
    """Whole numbers up to but not including the end. `range(3)` → `[0, 1, 2]`"""
    numbers = range(0, start, step) if stop is None else range(start, stop, step)
    reserve(len(numbers) * ENTRY_SIZE)
    return list(numbers)
