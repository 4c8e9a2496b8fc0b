"""Pieces of the messages that name a mistake and its fix."""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from heapq import nsmallest
from itertools import islice

KIND_PHRASES = {
    "string": "text",
    "integer": "a whole number",
    "number": "a number",
    "boolean": "a boolean",
    "array": "a list",
    "object": "a map",
    "null": "null",
}
KINDS: dict[type, str] = {
    str: "string",
    int: "integer",
    float: "number",
    bool: "boolean",
    list: "array",
    dict: "object",
    type(None): "null",
}
MOST_LISTED = 12
MOST_COMPARED = 1000
MOST_RANKED = 30


def kind_phrase(value: object) -> str:
    kind = "object" if isinstance(value, Mapping) else KINDS.get(type(value))
    return KIND_PHRASES[kind] if kind else f"a {type(value).__name__}"


def kinds_phrase(kinds: Iterable[str]) -> str:
    shown = set(kinds)
    if "number" in shown:
        shown.discard("integer")
    return " or ".join(phrase for kind, phrase in KIND_PHRASES.items() if kind in shown)


def excerpt(text: str, length: int = 80) -> str:
    """One short line of it."""
    line = " ".join(text[: 4 * length].split())
    return line if len(line) <= length and len(text) <= 4 * length else line[: length - 1] + "…"


def listing(names: Iterable[str]) -> str:
    shown = [f'"{excerpt(name)}"' for name in islice(names, MOST_LISTED + 1)]
    return ", ".join(shown[:MOST_LISTED]) + (", …" if len(shown) > MOST_LISTED else "")


def closest(word: str, known: Iterable[str]) -> str | None:
    by_lower = {name[:80].lower(): name for name in islice(known, MOST_COMPARED)}
    word = word[:80].lower()
    letters = set(word)
    # difflib is slow, so it sees only the names with the most letters in common.
    likely = nsmallest(MOST_RANKED, by_lower, lambda name: len(letters ^ set(name)) + abs(len(name) - len(word)))
    matches = get_close_matches(word, likely, n=1, cutoff=0.7)
    return by_lower[matches[0]] if matches else None


class Advice(str):
    """The text of a fix that remembers which word it is about, and what was meant, so that a repair can be made."""

    word: str
    meant: str | None


def advice(text: str, word: str, meant: str | None = None) -> Advice:
    given = Advice(text)
    given.word, given.meant = word, meant
    return given


def did_you_mean(word: str, meant: str) -> Advice:
    return advice(f'Did you mean "{meant}"?', word, meant)


def suggest(word: str, known: Iterable[str], otherwise: str) -> str:
    match = closest(word, known)
    return did_you_mean(word, match) if match else advice(otherwise, word)


def choose_from(word: str, known: Iterable[str], when_empty: str = "Remove it.") -> str:
    names = list(known)
    return suggest(word, names, f"Use one of {listing(names)}." if names else when_empty)


def dotted(path: Iterable[str | int]) -> str:
    """`("items", 0, "name")` reads `items[0].name`."""
    return "".join(f"[{part}]" if isinstance(part, int) else f".{excerpt(part)}" for part in path).removeprefix(".")


def route_through(nodes: list[str]) -> str:
    half = MOST_LISTED // 2
    return " → ".join(nodes if len(nodes) <= MOST_LISTED else [*nodes[:half], "…", *nodes[-half:]])
