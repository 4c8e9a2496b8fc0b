"""What watchers see of a call that takes several attempts."""

from collections.abc import Callable


class ShownOnce:
    """A later attempt adds only what continues the text already shown. One that says something else stays unseen."""

    def __init__(self, emit: Callable[[str], None]) -> None:
        self._emit = emit
        self._shown: list[str] = []
        self._to_repeat: str | None = ""

    def start_again(self) -> None:
        self._to_repeat = "".join(self._shown)

    def feed(self, piece: str) -> None:
        if self._to_repeat is None:
            return
        repeated, new = piece[: len(self._to_repeat)], piece[len(self._to_repeat) :]
        self._to_repeat = self._to_repeat[len(repeated) :] if self._to_repeat.startswith(repeated) else None
        if new and self._to_repeat is not None:
            self._shown.append(new)
            self._emit(new)
