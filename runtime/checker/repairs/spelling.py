"""Repairs to how one field or expression is written."""

import re
from collections.abc import Iterator

from runtime.checker.repairs.case import Case, move, remove
from runtime.language.problems import Repair
from runtime.language.values import form_of

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_TAG = re.compile(r"\{[{%].*?(?:[}%]\}|\Z)", re.DOTALL)
_PLAIN_READ = re.compile(r"\s*(?:input|nodes|state)(?:\.\w+|\[(?:\d+|'[\w .-]*')\])+\s*")


def respell(case: Case) -> Iterator[Repair]:
    word, meant, path = case.word, case.meant, case.problem.path
    if word is None or meant is None:
        return
    written, title = case.at(path), f'Change "{word}" to "{meant}"'
    if case.is_in_source:
        if (source := _respelt_source(case, word, meant)) != written:
            yield Repair(title, [case.put(path, source)])
    elif written == word and case.problem.code not in ("unknown-field", "unknown-state-key"):
        yield Repair(title, [case.put(path, meant)])
    else:
        parent = path[:-1] if path[-1:] == (word,) else path
        if isinstance(keys := case.at(parent), dict) and word in keys and meant not in keys:
            yield Repair(title, [move((*parent, word), (*parent, meant))])


def _respelt_source(case: Case, word: str, meant: str) -> str:
    """Where the word is used in several ways, some may be right, and nothing is changed."""
    source: str = case.at(case.problem.path)
    is_template = case.problem.path[-1] == "template"
    spans = [tag.span() for tag in _TAG.finditer(source)] if is_template else [(0, len(source))]
    tokens = re.compile(rf"{_QUOTED}|\.?(?<!\w){re.escape(word)}(?!\w)")
    uses = [use for span in spans for use in tokens.finditer(source, *span) if use[0].strip(".'\"") == word]
    if len({(_owner(source, use.start()), use[0]) for use in uses}) != 1:
        return source
    for use in reversed(uses):
        needs_brackets = use[0].startswith(".") and not meant.isidentifier()
        spelt = f"[{meant!r}]" if needs_brackets else repr(meant) if use[0][0] in "'\"" else use[0].replace(word, meant)
        source = source[: use.start()] + spelt + source[use.end() :]
    return source


def _owner(source: str, at: int) -> str:
    """The path that stands just before this place."""
    return re.split(r"[^\w.\[\]'-]", source[max(at - 200, 0) : at])[-1]


def place_field(case: Case) -> Iterator[Repair]:
    path, site = case.problem.path, case.site
    if not isinstance(parent := case.at(path[:-1]), dict) or path[-1] not in parent:
        return
    if site and path[:-1] == site.path and path[-1] in (site.node.input_shape or {}).get("properties", ()):
        given = parent.get("input")
        if given is None or (isinstance(given, dict) and not form_of(given) and path[-1] not in given):
            moved = case.put((*site.path, "input", path[-1]), parent[path[-1]])
            yield Repair('Move it under "input"', [moved, remove(path)])
    yield Repair(f'Remove "{path[-1]}"', [remove(path)])


def compute_text(case: Case) -> Iterator[Repair]:
    written = case.at(case.problem.path)
    if isinstance(written, str) and not case.is_in_source and _PLAIN_READ.match(written):
        yield Repair("Make it an expression", [case.put(case.problem.path, {"expr": written})])


def guard_read(case: Case) -> Iterator[Repair]:
    source = case.at(case.problem.path)
    if case.word is None and case.is_in_source and case.problem.path[-1] == "expr" and _PLAIN_READ.fullmatch(source):
        yield Repair("Use null when it has not run", [case.put(case.problem.path, f"{source.strip()} | default(null)")])
