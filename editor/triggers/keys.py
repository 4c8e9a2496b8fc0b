"""A trigger's secrets."""

import secrets

from editor.connections.sealing import UnreadableSecret, decrypt
from editor.rest.problems import Refusal
from editor.triggers.firing import UNAVAILABLE
from editor.triggers.models import Trigger, digest


def renew_key(trigger: Trigger) -> None:
    trigger.key = secrets.token_urlsafe(24)
    trigger.key_digest = digest(trigger.key)


def find_by_key(kind: str, key: str) -> Trigger:
    trigger = Trigger.objects.filter(kind=kind, key_digest=digest(key)).first()
    if trigger is None:
        raise Refusal(404, "not-found", "There is nothing at this address. It may have been changed.")
    return trigger


def key_of(trigger: Trigger) -> str:
    return _unsealed(trigger, "key", "give it a new address")


def signing_secret_of(trigger: Trigger) -> str:
    if not (secret := _unsealed(trigger, "signing_secret", "enter the signing secret again")):
        detail = "This trigger checks signatures but has no signing secret yet, so it refuses everything. Enter one."
        raise Refusal(UNAVAILABLE, "no-signing-secret", detail)
    return secret


def _unsealed(trigger: Trigger, column: str, fix: str) -> str:
    try:
        if column in trigger.get_deferred_fields():
            return decrypt(sealed) if (sealed := getattr(trigger, f"sealed_{column}")) else ""
        return str(getattr(trigger, column))
    except UnreadableSecret:
        detail = f"This trigger was stored under another FLOWYARD_SECRET_KEY. Restore that key, or {fix}."
        raise Refusal(UNAVAILABLE, "unreadable-secret", detail) from None
