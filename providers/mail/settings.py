"""Where mail is handed over, from the environment."""

import os
from dataclasses import dataclass, field
from urllib.parse import unquote, urlsplit

from runtime.errors import CallError

SMTP_URL = "FLOWYARD_SMTP_URL"
MAIL_FROM = "FLOWYARD_MAIL_FROM"
DEFAULT_PORTS = {"smtp": 587, "smtps": 465}
THIS_MACHINE = ("localhost", "127.0.0.1", "::1")


@dataclass(frozen=True, slots=True)
class MailSettings:
    sender: str
    host: str
    port: int
    implicit_tls: bool
    username: str | None
    password: str | None = field(repr=False)

    @property
    def start_tls(self) -> bool | None:
        """True insists on STARTTLS, so that no password crosses a network in the clear. None uses it if offered."""
        if self.implicit_tls or self.host in THIS_MACHINE:
            return False
        return True if self.username else None


def mail_is_configured() -> bool:
    return bool(os.environ.get(SMTP_URL) and os.environ.get(MAIL_FROM))


def mail_settings() -> MailSettings:
    try:
        url = urlsplit(os.environ[SMTP_URL].strip())
        port = url.port or DEFAULT_PORTS[url.scheme]
        if url.hostname and url.scheme in DEFAULT_PORTS and mail_is_configured():
            login = (unquote(url.username), unquote(url.password or "")) if url.username else (None, None)
            return MailSettings(os.environ[MAIL_FROM].strip(), url.hostname, port, url.scheme == "smtps", *login)
    except (KeyError, ValueError):
        pass
    fix = f"Set {SMTP_URL} to smtp://USER:PASSWORD@HOST:PORT and {MAIL_FROM} to the sender's address."
    raise CallError("tool", f"Mail is not set up. {fix}")
