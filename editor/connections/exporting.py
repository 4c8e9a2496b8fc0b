"""A workspace's entries as files can hold them, with a `${NAME}` in the place of each secret."""

import re
from contextlib import suppress

from editor.connections.models import ENTRY_ROWS, EntryRow
from editor.connections.sealing import UnreadableSecret, decrypt
from providers.config.base import Entry
from providers.config.entries import Config
from providers.config.secrets import SecretPath, is_reference, map_secrets, secrets_of


def export_config(workspace_id: int) -> tuple[Config, list[str]]:
    """Also gives the names of the variables that stand for secrets."""
    variables: list[str] = []
    sections = {
        row_type.section: {row.name: _exported(row, variables) for row in row_type.objects.in_workspace(workspace_id)}
        for row_type in ENTRY_ROWS
    }
    return Config.model_validate(sections), variables


def with_stored_secrets(entry: Entry, row: EntryRow) -> Entry:
    """So that applying an export to the server that it came from loses nothing."""
    stored = secrets_of(row.sealed_entry)

    def restore(path: SecretPath, given: str) -> str:
        if path in stored and given == f"${{{_variable(row, path)}}}":
            with suppress(UnreadableSecret):
                return decrypt(stored[path])
        return given

    return map_secrets(entry, restore)


def _exported(row: EntryRow, variables: list[str]) -> Entry:
    def stand_in(path: SecretPath, sealed: str) -> str:
        with suppress(UnreadableSecret):
            if not (secret := decrypt(sealed)) or is_reference(secret):
                return secret
        variables.append(_variable(row, path))
        return f"${{{variables[-1]}}}"

    entry: Entry = map_secrets(row.sealed_entry, stand_in)
    return entry


def _variable(row: EntryRow, path: SecretPath) -> str:
    words = [row.section.removesuffix("s"), row.name, *(part for part in path if part not in ("provider", "config"))]
    return re.sub(r"[^A-Za-z0-9]+|(?<=[a-z])(?=[A-Z])", "_", " ".join(words)).upper()
