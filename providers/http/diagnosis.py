"""Why a connection could not be made, in words that say what to do about it."""

import socket
import ssl
from collections.abc import Iterator

import httpcore2
import httpx2


class NotPublic(httpcore2.ConnectError):
    """A provider or toolset that is kept to public addresses led to another kind."""

    ADVICE = (
        "that is not a public address. An operator can turn off Public addresses only for it, "
        "or allow its range in FLOWYARD_ALLOWED_NETWORKS."
    )


_DIAGNOSES: tuple[tuple[type[BaseException], str], ...] = (
    (NotPublic, NotPublic.ADVICE),
    (socket.gaierror, "its host name was not found. Check the spelling, and that this server can look it up."),
    (ssl.SSLCertVerificationError, "its certificate is not trusted. For a private authority, set SSL_CERT_FILE."),
    (ssl.SSLError, "it does not speak HTTPS on that port. Try http://, or check the port."),
    (ConnectionRefusedError, "nothing is listening there. Check the port, and that it is running."),
    (httpx2.ConnectTimeout, "it did not accept a connection in time. Check the address and any firewall."),
)


def network_diagnosis(error: BaseException) -> str | None:
    causes = list(_causes(error))
    return next((words for kind, words in _DIAGNOSES if any(isinstance(cause, kind) for cause in causes)), None)


def _causes(error: BaseException | None, depth: int = 0) -> Iterator[BaseException]:
    if error is not None and depth < 12:
        yield error
        inner = error.exceptions[0] if isinstance(error, BaseExceptionGroup) else error.__cause__ or error.__context__
        yield from _causes(inner, depth + 1)
