"""Encrypts the secrets inside a configuration entry, with a key derived from the server's secret key."""

from base64 import urlsafe_b64encode
from typing import TYPE_CHECKING, TypeVar

from django.utils.crypto import salted_hmac

from providers.config.base import Entry
from providers.config.secrets import map_secrets

if TYPE_CHECKING:
    from cryptography.fernet import Fernet

E = TypeVar("E", bound=Entry)


class UnreadableSecret(Exception):
    """It was stored under another FLOWYARD_SECRET_KEY."""


def seal(entry: E) -> E:
    return map_secrets(entry, lambda _, secret: _cipher().encrypt(secret.encode()).decode())


def unseal(entry: E) -> E:
    return map_secrets(entry, lambda _, sealed: _decrypt(sealed))


def _decrypt(sealed: str) -> str:
    from cryptography.fernet import InvalidToken

    try:
        return _cipher().decrypt(sealed).decode()
    except InvalidToken as error:
        raise UnreadableSecret from error


def _cipher() -> "Fernet":
    from cryptography.fernet import Fernet

    return Fernet(urlsafe_b64encode(salted_hmac("flowyard.connections", "secrets", algorithm="sha256").digest()))
