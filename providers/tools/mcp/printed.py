"""What a stdio server prints: passed on to Flowyard's error output without secrets, and kept to explain a failure."""

import os
import threading
from collections import deque

from providers.current import Current
from providers.redaction import RedactedStream
from providers.tools.printing import pass_on

KEPT_LINES = 5
LONGEST_READ = 8192


class Printed:
    def __init__(self, current: Current) -> None:
        reading, writing = os.pipe()
        self.pipe = os.fdopen(writing, "w")
        """For the child. Close it once the child has it."""
        self._last: deque[str] = deque(maxlen=KEPT_LINES)
        self._reader = threading.Thread(target=self._read, args=(reading, current), name="stdio-errors", daemon=True)
        self._reader.start()

    def last_words(self) -> str:
        """Blocks for a moment, until the child's output has all been read."""
        self._reader.join(timeout=1)
        return " ".join("".join(self._last).split())[-600:]

    def _read(self, descriptor: int, current: Current) -> None:
        stream = RedactedStream(current.redactor, self._pass_on)
        with os.fdopen(descriptor, encoding="utf-8", errors="replace") as pipe:
            while line := pipe.readline(LONGEST_READ):
                stream.feed(line)
        stream.finish()

    def _pass_on(self, text: str) -> None:
        self._last.append(text)
        pass_on(text)
