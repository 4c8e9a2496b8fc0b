"""What one evaluation may use. Evaluation never yields, so each thread has one budget."""

import threading
from time import thread_time

from runtime.language.plain import MAX_SIZE, ValueFault, too_large

MAX_SECONDS = 1.0
MAX_BUILT = 16 * MAX_SIZE
"""The size of everything built on the way to a result."""


class _Budget(threading.local):
    deadline = 0.0
    built = 0


_budget = _Budget()


def start() -> None:
    _budget.deadline = 0.0
    _budget.built = 0


def check_time() -> None:
    # Processor time, so that a busy machine fails nothing. Most expressions never get here, and read no clock.
    now = thread_time()
    if not _budget.deadline:
        _budget.deadline = now + MAX_SECONDS
    elif now > _budget.deadline:
        raise ValueFault(f"it takes longer than {MAX_SECONDS:g} s", "Do heavy work in a code node.")


def reserve(size: int) -> None:
    """Call before building something of this size."""
    _budget.built += max(size, 0)
    if size > MAX_SIZE or _budget.built > MAX_BUILT:
        raise too_large()
