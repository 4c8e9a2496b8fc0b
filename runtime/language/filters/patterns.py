"""Regular expressions

They are in RE2 syntax, which runs in linear time and has no look-around or back-references.
Start a pattern with `(?i)` to ignore case. `\\w`, `\\d` and `\\b` know only ASCII; `\\pL` is a letter of any script.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

from runtime.language.data import Json
from runtime.language.expressions.budget import check_time, reserve
from runtime.language.expressions.lookup import nothing
from runtime.language.filters.registry import FILTERS, TESTS
from runtime.language.plain import ValueFault, as_text, copy_items
from runtime.language.wording import excerpt

MAX_WORK = 500_000_000
"""Linear time is the size of the pattern times the length of the text, at worst."""
_ESCAPED = {ord(sign): f"\\{sign}" for sign in "\\.+*?()|[]{}^$-"}
_REFERENCE = re.compile(r"\\(?:(\d)|g<(\w+)>|\\)")


@lru_cache(maxsize=256)
def compile_pattern(pattern: str) -> Any:
    import re2  # type: ignore[import-untyped]

    options = re2.Options()
    options.log_errors = False
    options.max_mem = 2 << 20
    try:
        return re2.compile(pattern, options)
    except re2.error as error:
        reason = excerpt(error.args[0].decode(errors="replace"))
        cause = f'"{excerpt(pattern)}" is not a regular expression ({reason})'
        raise ValueFault(cause, "Use RE2 syntax, which has no look-around or back-references.") from None


def _matches(text: str, pattern: str) -> Iterator[Any]:
    compiled = compile_pattern(pattern)
    if compiled.programsize * len(text) > MAX_WORK:
        raise ValueFault("the text is too long for this regular expression", "Shorten the text or the pattern.")
    previous = None
    for match in compiled.finditer(text):
        check_time()
        # The binding reports an empty match twice when it had to search ahead for it.
        if match.span() != previous:
            yield match
        previous = match.span()


def _found(match: Any) -> Json:
    groups = list(match.groups())
    return groups if len(groups) > 1 else groups[0] if groups else match.group()


@TESTS.declare("matching", "search")
def matching(text: str, regex: str) -> bool:
    """Whether the pattern occurs anywhere. `'order 12' is matching('[0-9]+$')` → `true`"""
    return next(_matches(text, regex), None) is not None


@FILTERS.declare()
def regex_search(text: str, regex: str) -> Json:
    """The first match, or its group, or a list of its groups; missing if there is none.

    `'order A-12' | regex_search('A-([0-9]+)')` → `"12"`
    """
    return next(map(_found, _matches(text, regex)), nothing(f'nothing matches "{excerpt(regex)}"'))


@FILTERS.declare()
def regex_findall(text: str, regex: str) -> list[Json]:
    """Every match, each as `regex_search` gives it. `'1 and 22' | regex_findall('[0-9]+')` → `["1", "22"]`"""
    return copy_items(map(_found, _matches(text, regex)))


def _expand(match: Any, replacement: str) -> str:
    def group(reference: re.Match[str]) -> str:
        name = reference[1] or reference[2]
        text = (match.group(int(name) if name.isdecimal() else name) or "") if name else "\\"
        reserve(len(text))
        return as_text(text)

    reserve(len(replacement))
    return _REFERENCE.sub(group, replacement)


@FILTERS.declare()
def regex_replace(text: str, regex: str, replacement: str = "") -> str:
    """Replaces every match. `\\1` or `\\g<name>` stands for a group.

    `'Doe, Jo' | regex_replace('(\\w+), (\\w+)', '\\2 \\1')` → `"Jo Doe"`
    """
    pieces, position = [], 0
    for match in _matches(text, regex):
        pieces += [text[position : match.start()], _expand(match, replacement)]
        position = match.end()
    return "".join(pieces) + text[position:]


@FILTERS.declare()
def regex_split(text: str, regex: str) -> list[str]:
    """Cuts at every match. `'a, b;c' | regex_split('[,;] *')` → `["a", "b", "c"]`"""
    edges = [0, *(edge for match in _matches(text, regex) for edge in match.span()), len(text)]
    return [text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]


@FILTERS.declare()
def regex_escape(text: str) -> str:
    """A pattern that matches exactly this text. `'1+1' | regex_escape` → `"1\\\\+1"`"""
    return text.translate(_ESCAPED)
