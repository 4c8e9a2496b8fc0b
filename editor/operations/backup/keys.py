"""Carries a backup's secrets over from its key to this server's."""

import re

from django.conf import settings

from editor.connections.sealing import UnreadableSecret, decrypt, encrypt
from editor.operations.backup.archive import Manifest
from editor.rest.problems import Refusal

# A Fernet token. Each is signed, so other text that looks like one fails to decrypt and is left alone.
_SEALED = re.compile(r"gAAAAA[A-Za-z0-9_-]{90,}={0,2}")


def take_key(manifest: Manifest, *, is_required: bool) -> None:
    if manifest.secret_key:
        settings.SECRET_KEY_FALLBACKS = [*settings.SECRET_KEY_FALLBACKS, manifest.secret_key]
    try:
        decrypt(manifest.key_check)
    except UnreadableSecret:
        if is_required:
            detail = (
                "This backup's secrets are encrypted under a key that it does not hold. Give that key in "
                "FLOWYARD_SECRET_KEY or FLOWYARD_OLD_SECRET_KEYS. If it is lost, add --lost-key, and enter the "
                "secrets again afterwards. Nothing was restored."
            )
            raise Refusal(409, "wrong-key", detail) from None


class Resealer:
    """Secrets are found by their form, so that no app's are missed, however deep in a column they are."""

    def __init__(self) -> None:
        self._opened = self._left = 0

    def __call__(self, line: bytes) -> str:
        return _SEALED.sub(self._reseal, line.decode())

    @property
    def has_wrong_key(self) -> bool:
        """Some that stay shut prove nothing: a run's data may hold anyone's tokens."""
        return self._left > 0 and self._opened == 0

    def _reseal(self, found: re.Match[str]) -> str:
        try:
            secret = decrypt(found[0])
        except UnreadableSecret:
            self._left += 1
            return found[0]
        self._opened += 1
        return encrypt(secret)
