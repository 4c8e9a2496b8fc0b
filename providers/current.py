"""The configuration in force, which every part reads at the moment of a call."""

from providers.config.entries import Config
from providers.redaction import Redactor
from providers.sensitive import sensitive_texts


class Current:
    def __init__(self, config: Config) -> None:
        self._secrets: set[str] = set()
        self.replace(config)

    def replace(self, config: Config) -> None:
        self.config = config
        # Replaced secrets stay redacted: a call that used one may still be under way.
        self._secrets |= sensitive_texts(config)
        self.redactor = Redactor(self._secrets)
