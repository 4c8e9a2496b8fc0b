"""Where an entry keeps its secrets, so that they can be encrypted, hidden and redacted."""

from collections.abc import Callable
from typing import TypeVar

from providers.config.base import Entry
from providers.config.environment import REFERENCE
from runtime.language.data import Json

SecretPath = tuple[str, ...]
"""Keys as the files spell them, such as `("config", "apiKey")` or `("provider", "env", "TOKEN")`."""

E = TypeVar("E", bound=Entry)


def map_secrets(entry: E, change: Callable[[SecretPath, str], str], path: SecretPath = ()) -> E:
    """A copy of an entry, or of a whole `Config`, in which `change` has replaced each secret."""

    def visit(value: Json, at: SecretPath, is_secret: bool) -> Json:
        match value:
            case Entry():
                return map_secrets(value, change, at)
            case dict():
                return {key: visit(item, (*at, key), is_secret) for key, item in value.items()}
            case str() if is_secret:
                return change(at, value)
        return value

    fields = type(entry).model_fields
    changed = {
        name: visit(value, (*path, fields[name].alias or name), name in entry.secret_fields) for name, value in entry
    }
    return entry.model_copy(update={name: changed[name] for name in entry.model_fields_set})


def secrets_of(entry: Entry) -> dict[SecretPath, str]:
    found: dict[SecretPath, str] = {}
    map_secrets(entry, found.setdefault)
    return found


def is_reference(secret: str) -> bool:
    """A bare `${NAME}` gives nothing away, so it can be shown and exported."""
    return REFERENCE.fullmatch(secret) is not None
