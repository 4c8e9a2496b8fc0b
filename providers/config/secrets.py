"""Where an entry keeps its secrets, so that they can be encrypted, hidden and redacted."""

import re
from collections.abc import Callable
from typing import TypeVar

from providers.config.base import Entry
from providers.config.environment import REFERENCE
from runtime.language.data import Json

SecretPath = tuple[str, ...]
"""Keys as the files spell them, such as `("config", "apiKey")` or `("provider", "env", "TOKEN")`."""
Change = Callable[[SecretPath, str], str]

E = TypeVar("E", bound=Entry)

AUTH_SCHEME = re.compile(r"^(bearer|basic|token) +", re.I)
_NAME = r"[\w.-]{0,40}(?:key|token|secret|password)"
_OPTION = re.compile(rf"--?({_NAME})", re.I)
# A URL's password, a parameter such as `?api_key=…`, or an argument such as `--token=…` or `API_KEY=…`.
_INSIDE_TEXT = re.compile(rf"(://[^/:@\s]*:)([^/@\s]+)(?=@)|([?&]({_NAME})=)([^&#\s]+)|^(({_NAME})=)(.+)", re.I)


def map_secrets(entry: E, change: Change, path: SecretPath = ()) -> E:
    """A copy of an entry, or of a whole `Config`, in which `change` has replaced each secret."""

    def visit(value: Json, at: SecretPath, is_secret: bool) -> Json:
        match value:
            case Entry():
                return map_secrets(value, change, at)
            case dict():
                return {key: visit(item, (*at, key), is_secret) for key, item in value.items()}
            case tuple() if at[-1] == "args":
                return tuple(_in_argument(value, index, at, change) for index in range(len(value)))
            case str():
                return change(at, value) if is_secret else _in_text(value, at, change)
        return value

    fields = type(entry).model_fields
    changed = {
        name: visit(value, (*path, fields[name].alias or name), name in entry.secret_fields) for name, value in entry
    }
    return entry.model_copy(update={name: changed[name] for name in entry.model_fields_set})


def _in_argument(arguments: tuple[str, ...], index: int, at: SecretPath, change: Change) -> str:
    option = _OPTION.fullmatch(arguments[index - 1]) if index else None
    if option and not arguments[index].startswith("-"):
        return change((*at, str(index), option[1]), arguments[index])
    return _in_text(arguments[index], (*at, str(index)), change)


def _in_text(text: str, at: SecretPath, change: Change) -> str:
    def replace(found: re.Match[str]) -> str:
        before, name = found[1] or found[3] or found[6], found[4] or found[7] or "password"
        return before + change((*at, name.lstrip("-")), found[2] or found[5] or found[8])

    return _INSIDE_TEXT.sub(replace, text)


def secrets_of(entry: Entry) -> dict[SecretPath, str]:
    found: dict[SecretPath, str] = {}
    map_secrets(entry, found.setdefault)
    return found


def is_reference(secret: str) -> bool:
    """`${NAME}` or `Bearer ${NAME}` gives nothing away, so it can be shown and exported."""
    return REFERENCE.fullmatch(AUTH_SCHEME.sub("", secret)) is not None
