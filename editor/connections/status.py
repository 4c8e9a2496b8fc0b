"""How the server and its connections are doing, from what is stored. Connects to nothing."""

from importlib.metadata import version

from django.conf import settings

from editor.accounts.actors import Actor
from editor.accounts.roles import Role
from editor.connections.catalogue import tools_of
from editor.connections.health import health_of
from editor.connections.models import Provider, Toolset
from editor.connections.services import environment_config
from editor.connections.shapes import EntryStatus, StatusOut, ToolsetStatus
from editor.operations.models import Process
from editor.runs.health import queue_health
from editor.runs.models import Run
from runtime.language.data import JsonObject


def server_status(actor: Actor) -> StatusOut:
    types = {name: entry.type for name, entry in environment_config(actor.workspace_id).providers.items()}
    types |= {row.name: row.sealed_entry.type for row in Provider.objects.visible_to(actor)}
    return StatusOut(
        version=version("flowyard"),
        mode="embedded" if settings.EMBEDDED else "distributed",
        queue=queue_health(Run.objects.visible_to(actor), list(Process.objects.all())),
        providers=[EntryStatus(type=types[name], **_health(actor, "providers", name)) for name in sorted(types)],
        toolsets=[toolset_status(actor, row) for row in Toolset.objects.visible_to(actor)],
    )


def toolset_status(actor: Actor, row: Toolset) -> ToolsetStatus:
    entry = row.sealed_entry
    found = _health(actor, row.section, row.name)
    if not (entry.enabled and entry.provider):
        found["state"] = "healthy" if entry.enabled else "disabled"
    kind = entry.provider.type if entry.provider else "built-in"
    return ToolsetStatus(type=kind, label=entry.label, tools=len(tools_of(row)), **found)


def _health(actor: Actor, section: str, name: str) -> JsonObject:
    health = health_of(actor.workspace_id, section, name)
    # An error names addresses and commands, which an editor would see in a failed run anyway.
    error = health.error if actor.has_role(Role.EDITOR) else None
    return {field: getattr(health, field) for field in ("name", "state", "succeeded_at", "failed_at")} | {
        "error": error
    }
