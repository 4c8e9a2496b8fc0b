"""Filters, tests and functions are declared once, as annotated Python functions.

The annotations give the checks made at run time and the types that the checker follows. The docstring is the entry
in the reference, and ends with an example, `EXPRESSION → JSON`, that the tests run.
"""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from types import UnionType
from typing import Any, TypeVar, Union, get_args, get_origin

from runtime.language.data import Json
from runtime.language.expressions.budget import check_time, reserve
from runtime.language.expressions.lookup import defined
from runtime.language.plain import ValueFault, as_text
from runtime.language.wording import KINDS, choose_from, kind_phrase, kinds_phrase, suggest

Declared = TypeVar("Declared", bound=Callable[..., Any])


def _types_of(annotation: Any) -> frozenset[type] | None:
    """None means any value."""
    options = get_args(annotation) if get_origin(annotation) in (Union, UnionType) else (annotation,)
    if Any in options:
        return None
    types = {get_origin(option) or option for option in options}
    return frozenset(types | {int} if float in types else types)


@dataclass(frozen=True, slots=True)
class Parameter:
    name: str
    types: frozenset[type] | None

    @property
    def wants_only_text(self) -> bool:
        return self.types is not None and str in self.types and list not in self.types

    @property
    def kinds(self) -> frozenset[str] | None:
        """The JSON types that `convert` may accept."""
        if self.types is None:
            return None
        also = {str: ("integer", "number") if self.wants_only_text else (), int: ("number",), list: ("object",)}
        return frozenset(kind for wanted in self.types for kind in (KINDS[wanted], *also.get(wanted, ())))

    def convert(self, value: Json, owner: str) -> Json:
        """As in Jinja, a number will do for text, and a map for the list of its keys."""
        if self.types is None or type(value) in self.types:
            return value
        value = defined(value)
        if type(value) is float and int in self.types and value.is_integer():
            return int(value)
        if type(value) in (int, float) and self.wants_only_text:
            return as_text(value)
        if type(value) is dict and list in self.types:
            return list(value)
        raise self.refusal(owner, kind_phrase(value))

    def refusal(self, owner: str, given: str) -> ValueFault:
        wanted = kinds_phrase(KINDS[wanted] for wanted in self.types or ())
        fix = 'Replace null first, with "| default(…, true)".' if given == "null" else f"Give it {wanted}."
        return ValueFault(f'"{owner}" needs {wanted} as its {self.name}, not {given}', fix)


class Function:
    def __init__(self, names: tuple[str, ...], body: Callable[..., Json], *, guards: bool) -> None:
        self.names = names
        self.name = names[0]
        self.body = body
        self.guards = guards
        """Whether it may be given something that is missing."""
        self.signature = inspect.signature(body)
        declared = self.signature.parameters.values()
        fixed = [each for each in declared if each.kind is each.POSITIONAL_OR_KEYWORD]
        self.parameters = [Parameter(each.name, _types_of(each.annotation)) for each in fixed]
        self.by_name = {parameter.name: parameter for parameter in self.parameters}
        self.returns = _types_of(self.signature.return_annotation)

    def call(self, /, *arguments: Json, **options: Json) -> Json:
        check_time()
        fixed = [each.convert(value, self.name) for each, value in zip(self.parameters, arguments, strict=False)]
        for name in options.keys() & self.by_name.keys() if options else ():
            options[name] = self.by_name[name].convert(options[name], self.name)
        result = self.body(*fixed, *arguments[len(fixed) :], **options)
        if self.returns and type(result) in (str, list):
            reserve(len(result))
        return result

    def check_arguments(self, count: int, keywords: list[str]) -> None:
        try:
            self.signature.bind(*range(count), **dict.fromkeys(keywords))
        except TypeError as error:
            raise ValueFault(f'"{self.name}" is called wrongly: {error}', f"It takes {self.usage}.") from None

    @property
    def usage(self) -> str:
        return f"({', '.join(map(_usage, self.signature.parameters.values()))})"


def _usage(parameter: inspect.Parameter) -> str:
    if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
        return f"{parameter.name}…"
    if parameter.default is parameter.empty:
        return parameter.name
    return (
        f"{parameter.name}={repr(parameter.default) if type(parameter.default) is str else as_text(parameter.default)}"
    )


class Registry(dict[str, Function]):
    def __init__(self, noun: str) -> None:
        super().__init__()
        self.noun = noun

    def declare(self, *names: str, guards: bool = False) -> Callable[[Declared], Declared]:
        def register(body: Declared) -> Declared:
            function = Function(names or (body.__name__,), body, guards=guards)
            self.update(dict.fromkeys(function.names, function))
            return body

        return register

    def find(self, name: str) -> Function:
        if name in self:
            return self[name]
        fix = choose_from(name, self) if len(self) < 10 else suggest(name, self, "See docs/expressions.md for all.")
        raise ValueFault(f'there is no {self.noun} "{name}"', fix)


FILTERS = Registry("filter")
TESTS = Registry("test")
FUNCTIONS = Registry("function")
