"""The configuration in force, which every part reads at the moment of a call."""

from collections.abc import Callable

from providers.config.entries import Config
from providers.redaction import Redactor
from providers.sensitive import sensitive_texts
from runtime.errors import CallError

OnHealth = Callable[[str, str, str | None], None]
"""Hears an entry's section and name, and why a call to it failed, or None if it worked. It must not block."""


class Current:
    def __init__(self, config: Config, on_health: OnHealth | None = None) -> None:
        self._on_health = on_health
        self._secrets: set[str] = set()
        self.replace(config)

    def replace(self, config: Config) -> None:
        self.config = config
        # Replaced secrets stay redacted: a call that used one may still be under way.
        self._secrets |= sensitive_texts(config)
        self.redactor = Redactor(self._secrets)

    def report(self, section: str, name: str, error: CallError | None = None) -> None:
        """Says how a call to an entry went. Cheap enough for every call."""
        if self._on_health:
            self._on_health(section, name, self.redactor.error(error).message if error else None)
