"""A browser rounds whole numbers past 2**53, so a value that it sends back has lost digits that nobody edited."""

from collections import defaultdict
from collections.abc import Iterator
from typing import TypeGuard

from runtime.language.data import Json

_LONGEST_EXACT = 2**53 - 1
_PAST_ALL_FLOATS = 2**1024 - 2**970


class LongNumbers:
    """Those of one document."""

    def __init__(self, document: Json) -> None:
        self._by_rounding: dict[float, set[int | float]] = defaultdict(set)
        for number in long_numbers(document):
            self._by_rounding[float(number)].add(number)

    def restored(self, sent: Json, replaced: Json) -> Json:
        """A long number is the one that rounds to it: in the value that it replaces, or else alone in the document."""
        if isinstance(sent, dict):
            fields = replaced if isinstance(replaced, dict) else {}
            return {key: self.restored(value, fields.get(key)) for key, value in sent.items()}
        if isinstance(sent, list):
            items = iter(replaced if isinstance(replaced, list) and len(replaced) == len(sent) else ())
            return [self.restored(value, next(items, None)) for value in sent]
        if not _is_long(sent):
            return sent
        if _is_long(replaced) and float(replaced) == float(sent):
            return replaced
        alike = self._by_rounding[float(sent)]
        return next(iter(alike)) if len(alike) == 1 else sent


def long_numbers(value: Json) -> Iterator[int | float]:
    if isinstance(value, dict | list):
        for inner in value.values() if isinstance(value, dict) else value:
            yield from long_numbers(inner)
    elif _is_long(value):
        yield value


def _is_long(value: Json) -> TypeGuard[int | float]:
    return isinstance(value, int | float) and _LONGEST_EXACT < abs(value) < _PAST_ALL_FLOATS
