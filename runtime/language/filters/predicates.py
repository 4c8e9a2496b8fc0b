"""Tests

A test follows `is` or `is not`, or is named in `select`, `reject`, `selectattr` and `rejectattr`.
"""

from jinja2 import Undefined

from runtime.language.data import Json, JsonObject
from runtime.language.expressions.operators import COMPARISONS, NUMBERS, contained, equal
from runtime.language.filters.registry import TESTS


@TESTS.declare("defined", guards=True)
def is_defined(value: Json) -> bool:
    """Whether the whole path exists. `{'a': 1}.b.c is defined` → `false`"""
    return not isinstance(value, Undefined)


@TESTS.declare("undefined", guards=True)
def is_undefined(value: Json) -> bool:
    """Whether any of the path is missing. `{'a': 1}.b is undefined` → `true`"""
    return isinstance(value, Undefined)


@TESTS.declare("null", "none")
def is_null(value: Json) -> bool:
    """Whether it is null. `null is null` → `true`"""
    return value is None


@TESTS.declare("boolean")
def is_boolean(value: Json) -> bool:
    """Whether it is true or false. `0 is boolean` → `false`"""
    return isinstance(value, bool)


@TESTS.declare("true")
def is_true(value: Json) -> bool:
    """Whether it is exactly true. `1 is true` → `false`"""
    return value is True


@TESTS.declare("false")
def is_false(value: Json) -> bool:
    """Whether it is exactly false. `false is false` → `true`"""
    return value is False


@TESTS.declare("number")
def is_number(value: Json) -> bool:
    """Whether it is a number. `'1' is number` → `false`"""
    return type(value) in NUMBERS


@TESTS.declare("integer")
def is_integer(value: Json) -> bool:
    """Whether it is a number with no decimal point. `1 is integer` → `true`"""
    return type(value) is int


@TESTS.declare("float")
def is_float(value: Json) -> bool:
    """Whether it is a number with a decimal point. `1.5 is float` → `true`"""
    return type(value) is float


@TESTS.declare("string")
def is_string(value: Json) -> bool:
    """Whether it is text. `'1' is string` → `true`"""
    return isinstance(value, str)


@TESTS.declare("list")
def is_list(value: Json) -> bool:
    """Whether it is a list. `'ab' is list` → `false`"""
    return isinstance(value, list)


@TESTS.declare("mapping")
def is_mapping(value: Json) -> bool:
    """Whether it is a map. `{} is mapping` → `true`"""
    return isinstance(value, dict)


@TESTS.declare("iterable", "sequence")
def is_iterable(value: Json) -> bool:
    """Whether it is a list, a map or text. `5 is iterable` → `false`"""
    return isinstance(value, list | dict | str)


@TESTS.declare("empty")
def is_empty(value: Json) -> bool:
    """Whether it is null, or a list, map or text with nothing in it. `[] is empty` → `true`"""
    return value is None or (is_iterable(value) and not value)


@TESTS.declare()
def even(number: float) -> bool:
    """Whether it is even. `2 is even` → `true`"""
    return number % 2 == 0


@TESTS.declare()
def odd(number: float) -> bool:
    """Whether it is odd. `2 is odd` → `false`"""
    return number % 2 == 1


@TESTS.declare()
def divisibleby(number: float, divisor: float) -> bool:
    """Whether dividing leaves nothing over. `9 is divisibleby(3)` → `true`"""
    return number % divisor == 0


@TESTS.declare("lower")
def is_lower(text: str) -> bool:
    """Whether its letters are all small. `'ab' is lower` → `true`"""
    return text.islower()


@TESTS.declare("upper")
def is_upper(text: str) -> bool:
    """Whether its letters are all capitals. `'Ab' is upper` → `false`"""
    return text.isupper()


@TESTS.declare("startingwith", "startswith")
def startingwith(text: str, start: str) -> bool:
    """Whether it starts so. `'Re: hello' is startingwith('Re:')` → `true`"""
    return text.startswith(start)


@TESTS.declare("endingwith", "endswith")
def endingwith(text: str, end: str) -> bool:
    """Whether it ends so. `'a.pdf' is endingwith('.pdf')` → `true`"""
    return text.endswith(end)


@TESTS.declare("in")
def is_in(value: Json, container: list[Json] | JsonObject | str) -> bool:
    """As the operator `in`. `[1, 2] | select('in', [2, 3])` → `[2]`"""
    return contained(value, container)


@TESTS.declare()
def containing(container: list[Json] | JsonObject | str, value: Json) -> bool:
    """`in`, the other way round. `['ab', 'c'] | select('containing', 'b')` → `["ab"]`"""
    return contained(value, container)


@TESTS.declare("eq", "==", "equalto", "sameas")
def is_equal(value: Json, other: Json) -> bool:
    """As `==`. `1 is eq(1.0)` → `true`"""
    return equal(value, other)


@TESTS.declare("ne", "!=")
def is_unequal(value: Json, other: Json) -> bool:
    """As `!=`. `1 is ne(true)` → `true`"""
    return not equal(value, other)


@TESTS.declare("lt", "<", "lessthan")
def is_less(value: Json, other: Json) -> bool:
    """As `<`. `1 is lt(2)` → `true`"""
    return bool(COMPARISONS["lt"](value, other))


@TESTS.declare("le", "<=")
def is_at_most(value: Json, other: Json) -> bool:
    """As `<=`. `2 is le(2)` → `true`"""
    return bool(COMPARISONS["lteq"](value, other))


@TESTS.declare("gt", ">", "greaterthan")
def is_greater(value: Json, other: Json) -> bool:
    """As `>`. `1 is gt(2)` → `false`"""
    return bool(COMPARISONS["gt"](value, other))


@TESTS.declare("ge", ">=")
def is_at_least(value: Json, other: Json) -> bool:
    """As `>=`. `2 is ge(2)` → `true`"""
    return bool(COMPARISONS["gteq"](value, other))
