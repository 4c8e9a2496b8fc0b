"""A bound on the time that one document may take, for what no count of its parts can foretell."""

import math
from collections.abc import Iterable, Iterator
from itertools import takewhile
from time import thread_time
from typing import TypeVar

from runtime.language.problems import Problem

T = TypeVar("T")
MAX_SECONDS = 5.0
REVIEW_SECONDS = 2 * MAX_SECONDS
"""For deploying, which follows the input as well as models, and should not refuse what was only just checked."""


class Allowance:
    """Of processor time, so that a busy machine fails nothing. Once it is spent, each check leaves the rest out."""

    def __init__(self, seconds: float = math.inf) -> None:
        self._deadline = thread_time() + seconds
        self.has_cut_short = False

    def lasts(self) -> bool:
        self.has_cut_short = self.has_cut_short or thread_time() > self._deadline
        return not self.has_cut_short

    def within(self, items: Iterable[T]) -> Iterator[T]:
        return takewhile(lambda _: self.lasts(), items)

    def problems(self) -> Iterator[Problem]:
        if self.has_cut_short:
            message = f"The workflow takes more than {MAX_SECONDS:g} s to check, so part of it was not checked."
            yield Problem(code="invalid-field", message=message, fix="Move parts into child workflows.")


def for_checking() -> Allowance:
    return Allowance(MAX_SECONDS)
