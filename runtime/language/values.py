"""Values: JSON in which `{expr: …}` is computed, `{template: …}` renders text and `{literal: …}` is taken as it is."""

from collections.abc import Callable

from runtime.errors import StepError
from runtime.language.data import Json
from runtime.language.expressions import budget
from runtime.language.expressions.compiler import Names, compile_source
from runtime.language.expressions.syntax import Form
from runtime.language.plain import ValueFault, as_text, copy_json, number_too_large, plain
from runtime.language.wording import excerpt, kind_phrase

__all__ = ["Computed", "as_text", "compile_value", "form_of", "is_constant", "plain", "source_of"]

Computed = Callable[[Names], Json]
FORMS = ("expr", "template", "literal")
_FAULTS = (ValueFault, ArithmeticError, LookupError, TypeError, ValueError, RecursionError)


def form_of(value: Json) -> str | None:
    """`expr`, `template` or `literal`, if the value is a map with only that key."""
    if isinstance(value, dict) and len(value) == 1:
        key: str = next(iter(value))
        if key in FORMS:
            return key
    return None


def source_of(form: Form, written: Json) -> str:
    """YAML has already read `{expr: 5}` or `{expr: []}` as data, so this writes it back as source."""
    if isinstance(written, dict | list) and (form == "template" or '"' in as_text(written)):
        raise ValueFault(f"YAML reads it as {kind_phrase(written)}, not as text", "Put all of it in quotes.")
    return as_text(written)


def is_constant(value: Json) -> bool:
    if form := form_of(value):
        return form == "literal"
    parts = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return all(map(is_constant, parts))


def compile_value(value: Json) -> Computed:
    """What the function computes is a fresh copy. A value with nothing to compute gives the same object each time."""
    compute = _compile(value)
    if is_constant(value):
        constant = compute({})
        return lambda names: constant

    def evaluate(names: Names) -> Json:
        budget.start()
        try:
            return copy_json(compute(names))
        except ValueFault as fault:
            raise _failure(value[form] if (form := form_of(value)) else value, fault) from None

    return evaluate


def _compile(value: Json) -> Computed:
    form = form_of(value)
    if form == "literal":
        return lambda names: value["literal"]
    if form:
        return _compile_source("expr" if form == "expr" else "template", value[form])
    if isinstance(value, dict):
        entries = [(key, _compile(item)) for key, item in value.items()]
        return lambda names: {key: compute(names) for key, compute in entries}
    if isinstance(value, list):
        items = [_compile(item) for item in value]
        return lambda names: [compute(names) for compute in items]
    return lambda names: value


def _compile_source(form: Form, written: Json) -> Computed:
    try:
        compute = compile_source(form, source_of(form, written))
    except (ValueFault, RecursionError) as error:
        raise _failure(written, error) from None

    def evaluate(names: Names) -> Json:
        try:
            return compute(names)
        except _FAULTS as error:
            raise _failure(written, error) from None

    return evaluate


def _failure(source: Json, error: Exception) -> StepError:
    return StepError("expression", f'Cannot compute "{excerpt(as_text(source), 120)}": {_as_fault(error)}')


def _as_fault(error: Exception) -> ValueFault:
    match error:
        case ValueFault():
            return error
        case ZeroDivisionError():
            return ValueFault("it divides by zero", "Test the divisor first.")
        case OverflowError():
            return number_too_large()
        case RecursionError():
            return ValueFault("it is nested too deeply", "Flatten it.")
    return ValueFault(excerpt(str(error), 200), "Check the types and values that it is given.")
