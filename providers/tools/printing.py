"""What tools print goes to Flowyard's error output, without secrets. Standard output is for a command's result."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import Any, TextIO

from providers.redaction import RedactedStream, Redactor

_diversion: ContextVar[RedactedStream | None] = ContextVar("diversion", default=None)


def pass_on(text: str) -> None:
    # Not `sys.stderr`, which may be diverted itself. A closed one must not fail or block the tool.
    with suppress(OSError, ValueError):
        print(text, end="", file=sys.__stderr__, flush=True)


@contextmanager
def printing_redacted(redactor: Redactor) -> Iterator[None]:
    """Only for this task, and for threads that are given its context."""
    for name in ("stdout", "stderr"):
        if (standard := getattr(sys, name)) and not isinstance(standard, _Divertible):
            setattr(sys, name, _Divertible(standard))
    token = _diversion.set(stream := RedactedStream(redactor, pass_on))
    try:
        yield
    finally:
        _diversion.reset(token)
        stream.finish()


class _Divertible:
    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def write(self, text: str) -> int:
        if (diversion := _diversion.get()) is None:
            return self._stream.write(text)
        diversion.feed(text)
        return len(text)

    def writelines(self, lines: Iterable[str]) -> None:
        self.write("".join(lines))

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)
