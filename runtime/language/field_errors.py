"""Pydantic's errors as problems that name the place, the cause and the fix."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from types import UnionType
from typing import Annotated, Any, Union, get_args, get_origin

from pydantic import BaseModel, ValidationError
from pydantic.fields import FieldInfo
from pydantic_core import ErrorDetails

from runtime.language.data import Json, JsonObject
from runtime.language.document import Workflow
from runtime.language.plain import as_text
from runtime.language.problems import MAX_PROBLEMS, Path, Problem
from runtime.language.wording import choose_from, closest, did_you_mean, dotted, excerpt, kind_phrase, listing, suggest
from runtime.nodes import NODE_TYPES

_WANTED = {
    "string_type": "text",
    "int_type": "a whole number",
    "int_parsing": "a whole number",
    "int_from_float": "a whole number",
    "float_type": "a number",
    "float_parsing": "a number",
    "bool_type": "true or false",
    "bool_parsing": "true or false",
    "list_type": "a list",
    "dict_type": "a map",
    "model_type": "a map",
    "model_attributes_type": "a map",
}


@cache
def fields_of(model: type[BaseModel]) -> dict[str, tuple[str, FieldInfo]]:
    """By the name on paper: the name in Python, and the declaration."""
    return {field.alias or name: (name, field) for name, field in model.model_fields.items()}


def meant_field(key: str, model: type[BaseModel], written: JsonObject) -> str | None:
    return closest(key, (name for name in fields_of(model) if name not in written))


def options_of(annotation: Any) -> list[Any]:
    """The types that an annotation allows, other than None."""
    if get_origin(annotation) is Annotated:
        return options_of(get_args(annotation)[0])
    if get_origin(annotation) in (Union, UnionType):
        return [option for part in get_args(annotation) for option in options_of(part)]
    return [] if annotation is type(None) else [annotation]


def is_model(annotation: Any) -> bool:
    return isinstance(annotation, type) and issubclass(annotation, BaseModel)


@dataclass(frozen=True, slots=True)
class Grammar:
    """A kind of document: its model, and what it calls the typed things that it lists."""

    root: type[BaseModel]
    noun: str
    types: Mapping[str, type[BaseModel]]

    @property
    def list_key(self) -> str:
        return f"{self.noun}s"

    @property
    def all_types(self) -> str:
        return f"Give it one of these types: {', '.join(self.types)}."


WORKFLOWS = Grammar(Workflow, "node", NODE_TYPES)


@dataclass(slots=True)
class _Spot:
    """An error's location without the names of union members, and the innermost model around it."""

    grammar: Grammar
    path: Path
    model: type[BaseModel]
    written: JsonObject
    node: str | None = None

    @property
    def field(self) -> str:
        """The path within its node, if it is in one."""
        starts = [at + 2 for at, part in enumerate(self.path[:-1]) if self.node and part == self.grammar.list_key]
        return dotted(self.path[max(starts, default=0) :])

    @property
    def subject(self) -> str:
        if self.node:
            return f'"{self.field}" of "{self.node}"' if self.field else f'"{self.node}"'
        return f'"{self.field}"'

    def problem(self, code: str, message: str, fix: str, *deeper: str) -> Problem:
        return Problem(code=code, message=message, fix=fix, node=self.node, path=(*self.path, *deeper))


def _locate(location: Path, document: JsonObject, grammar: Grammar) -> _Spot:
    spot, value = _Spot(grammar, (), grammar.root, document), document
    options: list[Any] = [grammar.root]
    for part in location:
        if len(options) != 1:
            options = [grammar.types[part]] if isinstance(part, str) and part in grammar.types else []
            continue
        if is_model(options[0]):
            spot.model, spot.written = options[0], value
            declared = fields_of(spot.model).get(str(part))
            options = options_of(declared[1].annotation) if declared else []
        else:
            options = options_of(get_args(options[0])[-1]) if get_args(options[0]) else []
        spot.path, value = (*spot.path, part), _child(value, part)
        if spot.path[-2:-1] == (grammar.list_key,) and isinstance(_child(value, "id"), str):
            spot.node = value["id"]
    return spot


def _child(value: Json, part: str | int) -> Json:
    if isinstance(value, list) and isinstance(part, int):
        return value[part]
    return value.get(part) if isinstance(value, dict) else None


def field_problems(error: ValidationError, document: JsonObject, grammar: Grammar = WORKFLOWS) -> list[Problem]:
    by_path: dict[Path, Problem] = {}
    for detail in error.errors(include_url=False)[:MAX_PROBLEMS]:
        if problem := _explain(detail, _locate(detail["loc"], document, grammar)):
            by_path.setdefault(problem.path, problem)
    return list(by_path.values())


def _explain(detail: ErrorDetails, spot: _Spot) -> Problem | None:
    grammar = spot.grammar
    match detail["type"]:
        case "extra_forbidden":
            return _unknown_field(spot)
        case "missing":
            return _missing_field(spot)
        case "union_tag_invalid":
            written = as_text(detail["input"]["type"])
            message = f'There is no {grammar.noun} type "{excerpt(written)}".'
            return spot.problem("unknown-type", message, suggest(written, grammar.types, grammar.all_types), "type")
        case "union_tag_not_found":
            return spot.problem("invalid-field", f"{spot.subject} has no type.", grammar.all_types, "type")
    cause, fix = _wrong_value(detail, spot)
    return spot.problem("invalid-field", f"{spot.subject} {cause}.", fix)


def _unknown_field(spot: _Spot) -> Problem:
    key = str(spot.path[-1])
    meant = meant_field(key, spot.model, spot.written)
    known = ", ".join(fields_of(spot.model))
    fix = did_you_mean(key, meant) if meant else f"Remove it. The fields here are {known}."
    if not meant and key in (getattr(spot.model, "input_shape", None) or {}).get("properties", ()):
        fix = 'Move it under "input".'
    if spot.path == ("steps",):
        fix = 'A workflow has "nodes". For a playbook, add "kind: playbook".'
    return spot.problem("unknown-field", f"{spot.subject} is not a known field.", fix)


def _missing_field(spot: _Spot) -> Problem | None:
    key, known = str(spot.path[-1]), fields_of(spot.model)
    if any(meant_field(other, spot.model, spot.written) == key for other in spot.written if other not in known):
        return None  # It is there but misspelt, which is reported already.
    fix = f'Add "{key}". {known[key][1].description or ""}'.strip()
    return spot.problem("invalid-field", f"{spot.subject} is missing.", fix)


def _wrong_value(detail: ErrorDetails, spot: _Spot) -> tuple[str, str]:
    kind, given = detail["type"], detail["input"]
    if wanted := _WANTED.get(kind):
        quotable = wanted == "text" and isinstance(given, int | float)
        return f"must be {wanted}, not {kind_phrase(given)}", "Put it in quotes." if quotable else f"Write {wanted}."
    shown = excerpt(as_text(given))
    if kind == "literal_error":
        is_kind = spot.path == ("kind",)
        choices = ["workflow", "playbook"] if is_kind else str(detail["ctx"]["expected"]).split("'")[1::2]
        return f'is "{shown}", which is not one of {listing(choices)}', choose_from(shown, choices)
    if kind == "string_pattern_mismatch":
        is_tool = spot.path[-1] == "tool"
        fix = "Write it as toolset/tool." if is_tool else 'Use letters, digits, "-" and "_", starting with a letter.'
        return f'is "{shown}", which is not a valid name', fix
    cause, _, fix = detail["msg"].removeprefix("Value error, ").partition(". ")
    return f"is not valid: {cause[:1].lower()}{cause[1:].rstrip('.')}", fix or "Change it to fit."
