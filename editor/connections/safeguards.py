"""What only the server's operator may configure, and how stored secrets stay write-only."""

from django.core.exceptions import ValidationError

from providers.config.base import Entry
from providers.config.environment import REFERENCE
from providers.config.secrets import E, SecretPath, is_reference, map_secrets, secrets_of
from providers.config.toolsets import ToolsetConfig

MASK = "••••••••"


def masked(entry: E) -> E:
    return map_secrets(entry, lambda _, secret: secret if is_reference(secret) else MASK)


def unmasked(entry: E, stored: Entry | None) -> E:
    """Puts the stored secrets back wherever a mask was left as it was."""
    kept = secrets_of(stored) if stored else {}

    def restore(path: SecretPath, secret: str) -> str:
        if MASK[0] in secret and (secret != MASK or path not in kept):
            raise ValidationError(f"The dots in {path[-1]} stand for no stored secret. Clear them and enter it again.")
        return kept[path] if secret == MASK else secret

    return map_secrets(entry, restore)


def require_no_operator(entry: Entry, stored: Entry | None) -> None:
    """Refuses what would let a workspace's admin run code on the server or read its environment."""
    if isinstance(entry, ToolsetConfig) and isinstance(stored, ToolsetConfig) and entry.has_provider_of(stored):
        entry = entry.model_copy(update={"provider": None})
    if isinstance(entry, ToolsetConfig) and entry.is_local:
        raise ValidationError("Only the server's operator may set up local commands, Python modules and files.")
    if REFERENCE.search(entry.model_dump_json()):
        raise ValidationError("Only the server's operator may save an entry that refers to ${ENVIRONMENT} variables.")
