"""What filters, tests and functions make of shapes."""

from collections.abc import Callable
from functools import cache
from typing import get_args, get_origin

from runtime.checker import operations
from runtime.checker.findings import Finding
from runtime.checker.operations import Judged
from runtime.language.filters import FILTERS, TESTS
from runtime.language.filters.dates import zone_named
from runtime.language.filters.patterns import compile_pattern
from runtime.language.filters.registry import Function
from runtime.language.plain import ValueFault
from runtime.language.shapes import ANY, LIST, NUMBER, TEXT, Shape, either, list_of, of_kinds
from runtime.language.wording import KINDS

_NAMED_THINGS: dict[str, Callable[[str], object]] = {
    "regex": compile_pattern,
    "zone": zone_named,
    "filter": FILTERS.find,
    "test": TESTS.find,
}
"""By the name of a parameter: how to tell that a constant given for it is wrong."""


@cache
def _declared_result(function: Function) -> Shape:
    annotation = function.signature.return_annotation
    if get_origin(annotation) is list and get_args(annotation)[0] in KINDS:
        return list_of(of_kinds(KINDS[get_args(annotation)[0]]))
    return of_kinds(*(KINDS[each] for each in function.returns)) if function.returns else ANY


@cache
def _accepted_kinds(function: Function) -> dict[str, frozenset[str]]:
    return {each.name: of_kinds(*each.kinds).kinds for each in function.parameters if each.kinds}


class Call:
    def __init__(self, function: Function, arguments: list[Shape], options: dict[str, Shape]) -> None:
        self.function = function
        self.subject = arguments[0] if arguments else ANY
        # For `*test` and `*filter` this gives the first value, which is the name.
        self.given = dict(zip(function.signature.parameters, arguments, strict=False)) | options

    def result(self) -> Judged:
        if mistake := self.bad_argument():
            return mistake
        reached = self.reached()
        if isinstance(reached, Finding):
            return reached
        rule = _RULES.get(self.function)
        return rule(self, reached) if rule else _declared_result(self.function)

    def bad_argument(self) -> Finding | None:
        accepted = _accepted_kinds(self.function)
        for name, shape in self.given.items():
            if name in accepted and accepted[name].isdisjoint(shape.kinds):
                fault = self.function.by_name[name].refusal(self.function.name, shape.phrase)
                return Finding("type-mismatch", fault.cause, fault.fix)
            try:
                if name in _NAMED_THINGS and (text := self.constant(name)):
                    _NAMED_THINGS[name](text)
            except ValueFault as fault:
                return Finding("bad-expression", fault.cause, fault.fix)
        return None

    def constant(self, name: str) -> str | None:
        return self.given.get(name, ANY).only_text

    @property
    def item(self) -> Shape:
        walked = operations.walked(self.subject)
        return walked if isinstance(walked, Shape) else ANY

    def reached(self) -> Judged:
        """What the `attribute` of each item holds."""
        if "attribute" not in self.given:
            return ANY
        path, shape = self.constant("attribute"), self.item
        test = TESTS.get(self.constant("test") or "defined") if "test" in self.given else None
        if path is None or "," in path or "default" in self.given or (test and test.guards) or "filter" in self.given:
            return ANY
        for part in path.split("."):
            shape, miss = (operations.any_member(shape), None) if part.isdecimal() else operations.member(shape, part)
            if miss:
                return miss
        return shape


def _default(call: Call, reached: Shape) -> Shape:
    return either(call.subject, call.given.get("default_value", TEXT))


def _number(call: Call, reached: Shape) -> Shape:
    return either(NUMBER, call.given.get("default", NUMBER))


def _same_items(call: Call, reached: Shape) -> Shape:
    return list_of(call.item)


def _one_item(call: Call, reached: Shape) -> Shape:
    return call.item


def _reversed(call: Call, reached: Shape) -> Shape:
    return Shape(call.subject.kinds, item=call.item) if call.subject.kinds <= {"array", "string"} else ANY


def _total(call: Call, reached: Shape) -> Judged:
    added = reached if "attribute" in call.given else call.item
    if "number" in added.kinds:
        return NUMBER
    return Finding("type-mismatch", f'"sum" does not work on {added.phrase}', "Convert first, with map('float').")


def _mapped(call: Call, reached: Shape) -> Shape:
    if "filter" not in call.given:
        return list_of(reached)
    name = call.constant("filter")
    return list_of(_declared_result(FILTERS[name])) if name else LIST


_RULES_BY_NAME: dict[str, Callable[[Call, Shape], Judged]] = {
    "default": _default,
    "reverse": _reversed,
    "sum": _total,
    "map": _mapped,
    **dict.fromkeys(("int", "float"), _number),
    **dict.fromkeys(("first", "last", "min", "max"), _one_item),
    **dict.fromkeys(("list", "sort", "unique", "select", "reject", "selectattr", "rejectattr"), _same_items),
}
_RULES = {FILTERS[name]: rule for name, rule in _RULES_BY_NAME.items()}
