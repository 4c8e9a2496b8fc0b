"""Encrypts stored secrets, with a key derived from the server's secret key. Earlier keys still decrypt."""

from base64 import urlsafe_b64encode
from functools import cache
from typing import TYPE_CHECKING, Any, TypeVar

from django.conf import settings
from django.db import models
from django.utils.crypto import salted_hmac

from providers.config.base import Entry
from providers.config.secrets import map_secrets

if TYPE_CHECKING:
    from cryptography.fernet import MultiFernet

E = TypeVar("E", bound=Entry)


class UnreadableSecret(Exception):
    """It was stored under another FLOWYARD_SECRET_KEY."""


class SealedTextField(models.TextField[str, str]):
    """Plain text in Python and encrypted in the database, so it cannot be searched. Empty text stays empty.

    Loading a row whose key is gone raises `UnreadableSecret`; `defer` the column where it is not needed.
    """

    def get_prep_value(self, value: Any) -> Any:
        return value and encrypt(value)

    def from_db_value(self, value: str | None, *_: Any) -> str | None:
        return value and decrypt(value)


def seal(entry: E) -> E:
    return map_secrets(entry, lambda _, secret: encrypt(secret))


def unseal(entry: E) -> E:
    return map_secrets(entry, lambda _, sealed: decrypt(sealed))


def encrypt(text: str) -> str:
    return _cipher(settings.SECRET_KEY).encrypt(text.encode()).decode()


def decrypt(sealed: str) -> str:
    from cryptography.fernet import InvalidToken

    try:
        return _cipher(settings.SECRET_KEY, *settings.SECRET_KEY_FALLBACKS).decrypt(sealed.encode()).decode()
    except InvalidToken as error:
        raise UnreadableSecret from error


@cache
def _cipher(*keys: str) -> "MultiFernet":
    from cryptography.fernet import Fernet, MultiFernet

    derived = (salted_hmac("flowyard.connections", "secrets", key, algorithm="sha256").digest() for key in keys)
    return MultiFernet([Fernet(urlsafe_b64encode(key)) for key in derived])
