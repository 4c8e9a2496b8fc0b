"""Builds plain data from a YAML parser's events, by the 1.2 core schema and within limits."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import yaml

from runtime.language.data import Json
from runtime.language.plain import MAX_DEPTH, ValueFault, checked_number, copy_json
from runtime.language.problems import InvalidWorkflow, Path, Problem
from runtime.language.wording import choose_from, excerpt

MAX_VALUES = 300_000
TAG = "tag:yaml.org,2002:"
CORE_SCALARS = {
    "null": r"~|null|Null|NULL|",
    "bool": r"true|True|TRUE|false|False|FALSE",
    "int": r"[-+]?[0-9]++|0o[0-7]++|0x[0-9a-fA-F]++",
    "float": r"[-+]?(?:\.[0-9]++|[0-9]++(?:\.[0-9]*+)?)(?:[eE][-+]?[0-9]++)?|[-+]?\.(?:inf|Inf|INF)|\.(?:nan|NaN|NAN)",
}
_CORE = re.compile("|".join(f"(?P<{kind}>{pattern})" for kind, pattern in CORE_SCALARS.items()))
_READERS: dict[str, Callable[[str], Json]] = {
    "null": lambda text: None,
    "bool": lambda text: text.lower() == "true",
    "int": lambda text: checked_number(int(text, 0 if text.startswith(("0o", "0x")) else 10)),
    "float": lambda text: checked_number(float(text)),
}
NO_BREAK_SPACE = re.compile(r"^[ -]*+\xa0|:\xa0")
_TEXT_TAGS = ("!", TAG + "str")
_KNOWN_TAGS = {None, *_TEXT_TAGS, *(TAG + kind for kind in (*CORE_SCALARS, "map", "seq"))}
_FRAMING = (yaml.StreamStartEvent, yaml.StreamEndEvent, yaml.DocumentStartEvent, yaml.DocumentEndEvent)


def syntax_error(message: str, fix: str, line: int | None) -> InvalidWorkflow:
    return InvalidWorkflow([Problem(code="syntax", message=message, fix=fix, line=line)])


def no_break_space(line: int) -> InvalidWorkflow:
    message = "A no-break space (U+00A0) stands where YAML needs a plain one."
    return syntax_error(message, "Type the spaces on this line again.", line)


@dataclass(slots=True)
class Place:
    """Where a value is written, and where its parts are."""

    line: int | None
    parts: "dict[str | int, Place] | None" = None

    def find(self, path: Path) -> "Place":
        place = self
        for key in path:
            if not place.parts or key not in place.parts:
                break
            place = place.parts[key]
        return place


def _line(event: Any) -> int:
    return int(event.start_mark.line) + 1


class Builder:
    def __init__(self, events: Iterable[Any]) -> None:
        self.events = (event for event in events if not isinstance(event, _FRAMING))
        self.anchors: dict[str, tuple[Json, int]] = {}
        self.count = 0

    def document(self) -> tuple[Json, Place]:
        first = next(self.events, None)
        data, place = self.value(first, 0) if first else (None, Place(1))
        for extra in self.events:
            # A closing "---" starts an empty document, which is harmless.
            if not isinstance(extra, yaml.ScalarEvent) or extra.value:
                raise syntax_error("The file holds a second document.", 'Remove the "---" before it.', _line(extra))
        try:
            # Parts aliases from what they stand for, so that editing one place never changes another.
            return copy_json(data) if self.anchors else data, place
        except ValueFault as fault:
            raise syntax_error(f"With its aliases written out, {fault.cause}.", "Use fewer aliases.", None) from None

    def value(self, event: Any, depth: int) -> tuple[Json, Place]:
        if isinstance(event, yaml.AliasEvent):
            return self.alias(event), Place(_line(event))
        if event.tag not in _KNOWN_TAGS:
            fix = 'Remove the tag, or quote text that starts with "!".'
            raise syntax_error(f'The tag "{excerpt(event.tag)}" has no meaning here.', fix, _line(event))
        before = self.count
        self.add(1, event)
        if isinstance(event, yaml.ScalarEvent):
            data, parts = _scalar(event), None
        elif depth >= MAX_DEPTH:
            raise syntax_error(f"The file is nested more than {MAX_DEPTH} levels deep.", "Flatten it.", _line(event))
        elif isinstance(event, yaml.MappingStartEvent):
            data, parts = self.map(depth + 1, is_braced=bool(event.flow_style))
        else:
            data, parts = self.list(depth + 1)
        if event.anchor:
            self.anchors[event.anchor] = (data, self.count - before)
        return data, Place(_line(event), parts)

    def add(self, count: int, event: Any) -> None:
        self.count += count
        if self.count > MAX_VALUES:
            message = f"The file holds more than {MAX_VALUES:,} values, counting what aliases stand for."
            raise syntax_error(message, "Split it, or move data out.", _line(event))

    def alias(self, event: Any) -> Json:
        if event.anchor not in self.anchors:
            fix = choose_from(event.anchor, self.anchors, 'Quote text that starts with "*".')
            raise syntax_error(f'No complete anchor "&{excerpt(event.anchor)}" comes before this.', fix, _line(event))
        data, count = self.anchors[event.anchor]
        self.add(count, event)
        return data

    def members(self) -> Iterable[Any]:
        while not isinstance(event := next(self.events), yaml.CollectionEndEvent):
            yield event

    def list(self, depth: int) -> tuple[Json, dict[str | int, Place]]:
        built = [self.value(event, depth) for event in self.members()]
        return [data for data, _ in built], {index: place for index, (_, place) in enumerate(built)}

    def map(self, depth: int, *, is_braced: bool) -> tuple[Json, dict[str | int, Place]]:
        entries: dict[str, Json] = {}
        places: dict[str | int, Place] = {}
        for event in self.members():
            key = self.key(event, places)
            written = next(self.events)
            if is_braced:
                _refuse_cut_source(entries, written)
            data, places[key] = self.value(written, depth)
            places[key].line = _line(event)
            if key == "<<" and not event.style:
                entries = _merged(data, event) | entries
            else:
                entries[key] = data
        return entries, places

    def key(self, event: Any, taken: dict[str | int, Place]) -> str:
        """Any scalar is a key by its spelling, so `200` and `true` are text."""
        if not isinstance(event, yaml.ScalarEvent):
            fix = 'Use text as the key. A template that starts with "{{" needs quotes around it.'
            raise syntax_error("A list, map or alias is used as a key.", fix, _line(event))
        key: str = event.value
        if not event.style and NO_BREAK_SPACE.search(key):
            raise no_break_space(_line(event))
        if key in taken:
            message = f'The key "{excerpt(key)}" is already set on line {taken[key].line}.'
            raise syntax_error(message, "Remove or rename one of them.", _line(event))
        return key


def _refuse_cut_source(earlier: dict[str, Json], value: Any) -> None:
    """YAML reads `{template: Hello, world}` as a map whose second key has no value, which would pass for data."""
    is_blank = isinstance(value, yaml.ScalarEvent) and not value.value and not value.style
    if is_blank and (form := next(iter(earlier), None)) in ("expr", "template"):
        message = f'A comma cuts this "{form}" short, after "{excerpt(str(earlier[form]))}".'
        raise syntax_error(message, "Put all of it in quotes.", _line(value))


def _merged(sources: Json, event: Any) -> dict[str, Json]:
    merged: dict[str, Json] = {}
    for source in reversed(sources) if isinstance(sources, list) else [sources]:
        if not isinstance(source, dict):
            raise syntax_error('"<<" can only merge maps.', "Give it an alias of a map.", _line(event))
        merged.update(source)
    return merged


def _scalar(event: Any) -> Json:
    is_text = event.tag in _TEXT_TAGS if event.tag else event.style
    match = None if is_text else _CORE.fullmatch(event.value)
    if not match or not match.lastgroup:
        return event.value
    try:
        return _READERS[match.lastgroup](event.value)
    except (ValueError, ValueFault):
        message = f'"{excerpt(event.value)}" is not a number that JSON can hold.'
        raise syntax_error(message, "Put it in quotes if it is text.", _line(event)) from None
