"""The configuration in force, which every part reads at the moment of a call."""

from collections.abc import Callable, Sequence

from providers.config.entries import Config
from providers.http.addresses import Network
from providers.logs import redact_logs
from providers.redaction import Redactor
from providers.sensitive import sensitive_texts, written_forms
from runtime.errors import CallError

MOST_TOKENS = 200

OnHealth = Callable[[str, str, str | None], None]
"""Hears an entry's section and name, and why a call to it failed, or None if it worked. It must not block."""


class Current:
    def __init__(self, config: Config, on_health: OnHealth | None = None, allowed: Sequence[Network] = ()) -> None:
        self.allowed = allowed
        """The private ranges that the operator has opened to everyone."""
        self._on_health = on_health
        self._secrets: set[str] = set()
        self._tokens: dict[str, None] = {}
        self.replace(config)

    def replace(self, config: Config) -> None:
        self.config = config
        # Replaced secrets stay redacted: a call that used one may still be under way.
        self._secrets |= sensitive_texts(config)
        self._redact()

    def guard(self, public_only: bool) -> Sequence[Network] | None:
        """For `endpoint_client`."""
        return self.allowed if public_only else None

    def learn(self, token: str) -> None:
        """A secret that was not configured but fetched. Such tokens expire, so those longest unused are let go."""
        is_new = token not in self._tokens
        self._tokens.pop(token, None)
        self._tokens[token] = None
        if is_new:
            self._tokens = dict.fromkeys(list(self._tokens)[-MOST_TOKENS:])
            self._redact()

    def _redact(self) -> None:
        self.redactor = Redactor(self._secrets | written_forms(self._tokens))
        redact_logs(self, self.redactor)

    def report(self, section: str, name: str, error: CallError | None = None) -> None:
        """Says how a call to an entry went. Cheap enough for every call."""
        if self._on_health:
            self._on_health(section, name, self.redactor.error(error).message if error else None)
