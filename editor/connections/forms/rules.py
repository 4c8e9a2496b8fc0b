"""The table of a toolset's tools, as it is sent back."""

from collections.abc import Iterable, Mapping

from django.core.exceptions import BadRequest

from editor.connections.catalogue import CataloguedTool
from editor.connections.rules import Changes
from runtime.language.data import JsonObject

POLICIES = {"allow": "Allow", "ask": "Ask", "deny": "Deny"}
EFFECTS = {"write": "Writes", "idempotent": "Idempotent", "read": "Read-only"}
_CHOICES = {"policy": POLICIES, "effect": EFFECTS}


def edited_rules(sent: Mapping[str, str], tools: Iterable[str]) -> Changes:
    """Only what differs from what the page showed, so that a forgotten tab does not undo a colleague's `deny`."""
    changes: dict[str, JsonObject] = {}
    for tool in tools:
        for column in ("policy", "effect", "approvers"):
            value = sent.get(f"{column}:{tool}")
            if value is not None and value != sent.get(f"was-{column}:{tool}"):
                changes.setdefault(tool, {})[column] = _cleaned(column, value)
    return changes


def bulk_rules(action: str, tools: Mapping[str, CataloguedTool]) -> Changes:
    if action == "suggested":
        return {name: {"effect": tool.suggested_effect} for name, tool in tools.items() if tool.suggested_effect}
    # Lifting a `deny` is left to each tool's own control.
    return {name: {"policy": _cleaned("policy", action)} for name, tool in tools.items() if tool.policy != "deny"}


def _cleaned(column: str, value: str) -> str | list[str]:
    if column == "approvers":
        return [name.strip() for name in value.split(",") if name.strip()]
    if value not in _CHOICES[column]:
        raise BadRequest(f"That is not a {column}.")
    return value
