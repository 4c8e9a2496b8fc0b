"""How much expression a document holds. Counting takes a hundredth of the time that parsing it would."""

import re
from collections.abc import Iterator
from itertools import accumulate

from runtime.language.data import Json
from runtime.language.expressions.syntax import MAX_LENGTH
from runtime.language.plain import as_text
from runtime.language.values import form_of

MAX_TOKENS = 120_000
_TOKEN = re.compile(r"\w+|\S")
_TAG = re.compile(r"\{[{%#].*?(?:[}%#]\}|\Z)", re.DOTALL)


def has_too_many_tokens(value: Json) -> bool:
    """Words and signs, in all of its expressions and in the tags of its templates."""
    return any(total > MAX_TOKENS for total in accumulate(len(_TOKEN.findall(source)) for source in _sources(value)))


def _sources(value: Json) -> Iterator[str]:
    waiting = [value]
    for part in waiting:
        if type(part) is list:
            waiting += part
        elif type(part) is dict:
            form = form_of(part)
            if form is None:
                waiting += part.values()
            # One that is too long by itself is not parsed, and gets a problem of its own.
            elif form != "literal" and len(source := as_text(part[form])) <= MAX_LENGTH[form]:
                yield from [source] if form == "expr" else _TAG.findall(source)
