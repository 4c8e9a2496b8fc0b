"""Authenticator secrets and the seeds of recovery codes are encrypted like every other stored secret."""

from typing import Any

from allauth.mfa.adapter import DefaultMFAAdapter
from django.core.exceptions import ValidationError
from django.db.models import QuerySet

from editor.connections import sealing


class SealingAdapter(DefaultMFAAdapter):
    error_messages = DefaultMFAAdapter.error_messages | {"incorrect_code": "That code is wrong, or has been used."}

    def encrypt(self, text: str) -> str:
        return sealing.encrypt(text)

    def decrypt(self, encrypted_text: str) -> str:
        try:
            return sealing.decrypt(encrypted_text)
        except sealing.UnreadableSecret:
            raise ValidationError(
                "Your codes cannot be checked, because the server's key has changed. "
                "Ask whoever runs it to restore the key, or to run `flowyard user reset --two-factor` for you."
            ) from None


def reseal_authenticator(rows: QuerySet[Any]) -> int:
    for data in rows.values_list("data", flat=True):
        fresh = {name: sealing.encrypt(sealing.decrypt(data[name])) for name in data.keys() & {"secret", "seed"}}
        return rows.update(data=data | fresh)
    return 0
