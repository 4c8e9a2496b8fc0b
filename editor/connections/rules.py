"""Changes what the operator says of single tools, leaving the rest of the toolset as it is."""

from collections.abc import Mapping

from django.db import transaction

from editor.connections.models import Toolset
from providers.config.toolsets import STD
from runtime.language.data import JsonObject

Changes = Mapping[str, JsonObject]
"""By tool, any of `policy`, `effect` and `approvers`."""


@transaction.atomic
def change_rules(workspace_id: int, name: str, changes: Changes) -> Toolset:
    rows = Toolset.objects.in_workspace(workspace_id).select_for_update()
    row = rows.get_or_create(workspace_id=workspace_id, name=name)[0] if name == STD else rows.get(name=name)
    entry = row.sealed_entry
    effects = (
        dict.fromkeys(entry.idempotent, "idempotent") | dict.fromkeys(entry.reads, "read") | _column(changes, "effect")
    )
    approvers = entry.tool_approvers | _column(changes, "approvers")
    rules = {
        "policies": entry.policies | _column(changes, "policy"),
        "reads": [tool for tool, effect in effects.items() if effect == "read"],
        "idempotent": [tool for tool, effect in effects.items() if effect == "idempotent"],
        "toolApprovers": {tool: list(names) for tool, names in approvers.items() if names},
    }
    row.sealed = {key: value for key, value in (row.sealed | rules).items() if value or key not in rules}
    row.save()
    return row


def _column(changes: Changes, column: str) -> JsonObject:
    return {tool: change[column] for tool, change in changes.items() if column in change}
