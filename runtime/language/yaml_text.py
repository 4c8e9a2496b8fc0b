"""YAML 1.2 and JSON text, to plain data and back."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

import yaml

from runtime.language.data import Json
from runtime.language.problems import Path
from runtime.language.yaml_builder import NO_BREAK_SPACE, Builder, Place, no_break_space, syntax_error
from runtime.language.yaml_dumper import dump_yaml

__all__ = ["MAX_TEXT", "Parsed", "dump_yaml", "parse_yaml"]

MAX_TEXT = 5_000_000
_JSON_TOKEN = re.compile(r'"(?:[^"\\]++|\\.)*+"|[{}\[\]\n]|[^\s,:{}\[\]"]+')
_FIXES = {
    "cannot start any token": "Indent with spaces, not tabs. Quote text that holds | or starts with %, @ or `.",
    "could not find expected ':'": "Put a colon and a space after the key, or indent a line that continues a value.",
    "tab character": "Indent with spaces, not tabs.",
    "mapping values are not allowed": 'Quote text that holds ": ", and line up the keys of one map.',
    "expected ','": "Close the bracket, and quote any text inside it that holds , : [ ] { or }.",
    "unexpected ':'": "Put a value after the colon, or quote the text that holds it.",
    "nesting depth": "Flatten it: it is nested too deeply.",
    "escape": "Use single quotes around text with backslashes.",
    "end of stream": "Close the quote.",
}


@dataclass(frozen=True, slots=True)
class Parsed:
    data: Json
    place: Place = field(default_factory=lambda: Place(None), repr=False)

    def line_of(self, path: Path) -> int | None:
        """The line of the field, or of the nearest thing around it that is written down."""
        return self.place.find(path).line


def parse_yaml(text: str | bytes) -> Parsed:
    if len(text) > MAX_TEXT:
        raise syntax_error(f"The file is larger than {MAX_TEXT // 1_000_000} MB.", "Split it, or move data out.", None)
    try:
        text = text.removeprefix("\ufeff") if isinstance(text, str) else text.decode(json.detect_encoding(text))
        events = _json_events(text) if _is_json(text) else yaml.parse(text, Loader=yaml.CBaseLoader)
        return Parsed(*Builder(events).document())
    except UnicodeError:
        raise syntax_error("The file is not valid Unicode text.", "Save it as UTF-8.", None) from None
    except yaml.reader.ReaderError as error:
        line = str(text).encode()[: error.position].count(b"\n") + 1
        raise syntax_error("The file holds a control character.", "Remove it, or write it as \\uXXXX.", line) from None
    except yaml.MarkedYAMLError as error:
        raise _explain(error, str(text)) from None


def _explain(error: yaml.MarkedYAMLError, text: str) -> Exception:
    cause = error.problem or "it cannot be read"
    fix = next((fix for sign, fix in _FIXES.items() if sign in cause), "Check the indentation and the quotes here.")
    began = f" ({error.context}, from line {error.context_mark.line + 1})" if error.context_mark else ""
    # A key with no colon, or a quote left open, is noticed only further down.
    mark = error.context_mark if "expected ':'" in cause or "end of stream" in cause else None
    line = mark.line + 1 if (mark := mark or error.problem_mark) else None
    for number, written in enumerate(text.split("\n", line)[:line] if line else (), start=1):
        if line and number >= line - 1 and NO_BREAK_SPACE.search(written):
            return no_break_space(number)
    return syntax_error(f"This is not valid YAML or JSON: {cause}{began}.", fix, line)


def _is_json(text: str) -> bool:
    try:
        json.loads(text)
    except (ValueError, RecursionError):
        return False
    return True


def _json_events(text: str) -> Iterator[yaml.Event]:
    """libyaml refuses some valid JSON (leading tabs, surrogate pairs, long keys), and `json` keeps no lines."""
    mark = yaml.Mark("", 0, 0, 0, None, 0)
    for match in _JSON_TOKEN.finditer(text):
        match token := match[0]:
            case "\n":
                mark = yaml.Mark("", 0, mark.line + 1, 0, None, 0)
            case "{":
                yield yaml.MappingStartEvent(None, None, True, mark)
            case "[":
                yield yaml.SequenceStartEvent(None, None, True, mark)
            case "}" | "]":
                yield yaml.CollectionEndEvent(mark)
            case _ if token.startswith('"'):
                # Encoding refuses half of a surrogate pair, as libyaml does.
                yield yaml.ScalarEvent(None, None, (False, True), json.loads(token).encode().decode(), mark, style='"')
            case _:
                yield yaml.ScalarEvent(None, None, (True, False), token, mark)
