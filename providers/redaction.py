"""Takes secrets out of what comes in from outside."""

import json
import re
from collections.abc import Callable, Collection

from runtime.errors import CallError
from runtime.language.data import Json

MASK = "[redacted]"
LONGEST_MESSAGE = 4000


class Redactor:
    def __init__(self, secrets: Collection[str]) -> None:
        self._secrets = sorted(secrets, key=len, reverse=True)
        self._pattern = re.compile("|".join(map(re.escape, self._secrets)))

    def text(self, text: str) -> str:
        return self._pattern.sub(MASK, text) if self._secrets else text

    def value(self, value: Json) -> Json:
        if not self._secrets:
            return value
        match value:
            case str():
                return self.text(value)
            case list():
                return [self.value(item) for item in value]
            case dict():
                return {self.text(key): self.value(item) for key, item in value.items()}
        return value

    def finds_any_in(self, value: Json) -> bool:
        """Much quicker than `value`. The secrets include their forms as JSON writes them."""
        text = json.dumps(value) if self._secrets else ""
        return any(secret in text for secret in self._secrets)

    def error(self, error: CallError) -> CallError:
        """Shortens only after redacting, since half a secret would not be recognised."""
        message = self.text(error.message)
        if len(message) > LONGEST_MESSAGE:
            message = f"{message[:LONGEST_MESSAGE]}…"
        return CallError(error.code, message, in_doubt=error.in_doubt)

    def undecided_from(self, text: str) -> int:
        """Where the part of `text` begins that more text could turn into a secret."""
        start = len(text)
        for secret in self._secrets:
            at = text.find(secret[0], max(0, len(text) - len(secret) + 1))
            while at != -1 and not secret.startswith(text[at:]):
                at = text.find(secret[0], at + 1)
            start = start if at == -1 else min(start, at)
        whole = self._pattern.finditer(text) if self._secrets else ()
        return next((found.start() for found in whole if found.start() < start < found.end()), start)


class RedactedStream:
    """Passes text on as it arrives, holding back only what might be the start of a secret."""

    def __init__(self, redactor: Redactor, emit: Callable[[str], None]) -> None:
        self._redactor = redactor
        self._emit = emit
        self._held = ""

    def feed(self, piece: str) -> None:
        self._held += piece
        self._release(self._redactor.undecided_from(self._held))

    def finish(self) -> None:
        self._release(len(self._held))

    def _release(self, length: int) -> None:
        ready, self._held = self._held[:length], self._held[length:]
        if ready:
            self._emit(self._redactor.text(ready))
