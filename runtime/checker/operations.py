"""What operators make of shapes. An operation is a mistake only if no value of those shapes would work."""

from runtime.checker.findings import Finding
from runtime.language.expressions.operators import CONVERT, ORDERINGS
from runtime.language.shapes import (
    ANY,
    BOOLEAN,
    LIST,
    MAP,
    MAX_KNOWN_TEXT,
    NUMBER,
    TEXT,
    Shape,
    either,
    list_of,
    of_data,
    record,
)
from runtime.language.wording import choose_from, closest, did_you_mean

Judged = Shape | Finding


def _mismatch(symbol: str, *operands: Shape) -> Finding:
    return Finding("type-mismatch", f'"{symbol}" does not work on {" and ".join(s.phrase for s in operands)}', CONVERT)


def member(owner: Shape, key: str) -> tuple[Shape, Finding | None]:
    if "object" not in owner.kinds:
        fix = (
            'Pick an item first, as in "[0]", or use "| map(attribute=…)".' if "array" in owner.kinds else "Remove it."
        )
        fix = 'Write "| length".' if key == "length" else fix
        return ANY, Finding("unknown-path", f'{owner.phrase} has no key "{key}"', fix)
    if key in owner.keys or not (owner.keys or owner.closed):
        return owner.at(key), None
    if owner.closed:
        return ANY, Finding("unknown-path", f'there is no key "{key}"', choose_from(key, owner.keys))
    if meant := closest(key, owner.keys):
        cause = f'the schema does not declare the key "{key}"'
        return owner.at(key), Finding("maybe-undefined", cause, did_you_mean(key, meant), is_certain=False)
    return owner.at(key), None


def any_member(owner: Shape) -> Shape:
    """What a position or a computed key gives."""
    held = [owner.items] if "array" in owner.kinds else []
    held += [TEXT] if "string" in owner.kinds else []
    if "object" in owner.kinds:
        held += [*owner.keys.values(), *([] if owner.closed else [owner.rest or ANY])]
    return either(*held)


def sliced(sequence: Shape) -> Judged:
    if not (kinds := sequence.kinds & {"string", "array"}):
        return Finding("type-mismatch", f"{sequence.phrase} cannot be sliced", "Slice text or a list.")
    return Shape(kinds, item=sequence.item)


def walked(items: Shape) -> Judged:
    held = [items.items] if "array" in items.kinds else []
    held += [TEXT] if items.kinds & {"string", "object"} else []
    return (
        either(*held)
        if held
        else Finding("type-mismatch", f'"for" cannot go through {items.phrase}', "Give it a list.")
    )


def arithmetic(symbol: str, left: Shape, right: Shape) -> Judged:
    shared = left.kinds & right.kinds
    results = [NUMBER] if "number" in shared else []
    if symbol == "+":
        results += [joined([left, right]) if left.kinds == right.kinds == TEXT.kinds else TEXT] * ("string" in shared)
        results += [list_of(either(left.items, right.items))] if "array" in shared else []
    elif symbol == "*":
        repeated = [one for one, times in ((left, right), (right, left)) if "number" in times.kinds]
        results += [shape for shape in (TEXT, LIST) if any(shape.kinds <= one.kinds for one in repeated)]
    elif symbol == "%" and "string" in left.kinds:
        results.append(TEXT)
    return either(*results) if results else _mismatch(symbol, left, right)


def signed(symbol: str, value: Shape) -> Judged:
    return NUMBER if "number" in value.kinds else _mismatch(symbol, value)


def compared(name: str, left: Shape, right: Shape) -> Judged:
    if name in ORDERINGS:
        return BOOLEAN if left.kinds & right.kinds & {"number", "string"} else _mismatch(ORDERINGS[name], left, right)
    if name in ("in", "notin"):
        works = right.kinds & {"array", "object"} or "string" in left.kinds & right.kinds
        return BOOLEAN if works else _mismatch("in", left, right)
    return _never_equal(left, right) or BOOLEAN


def _never_equal(left: Shape, right: Shape) -> Finding | None:
    if left.kinds.isdisjoint(right.kinds) and "null" not in left.kinds | right.kinds:
        return Finding("type-mismatch", f"{left.phrase} never equals {right.phrase}", CONVERT, is_certain=False)
    choices, (text, *others) = left.texts, right.texts or [""]
    if len(choices) > 1 and text and not others and text not in choices and (meant := closest(text, choices)):
        return Finding("type-mismatch", f'it is never "{text}"', did_you_mean(text, meant), is_certain=False)
    return None


def joined(parts: list[Shape]) -> Shape:
    """Text, with as much of its start as is known. That is enough to tell a URL's host."""
    known = ""
    for part in parts:
        if (text := part.only_text) is None or len(known) > MAX_KNOWN_TEXT:
            return Shape(TEXT.kinds, prefix=known + part.prefix[:MAX_KNOWN_TEXT]) if known or part.prefix else TEXT
        known += text
    return of_data(known)


def mapping(entries: list[tuple[Shape, Shape]]) -> Shape:
    known = [(text, value) for key, value in entries if (text := key.only_text) is not None]
    return record(dict(known)) if len(known) == len(entries) else MAP
