import logging

from django.db import transaction

from editor.accounts.actors import Actor, server_actor
from editor.accounts.models import DEFAULT_WORKSPACE, Workspace
from editor.audit.log import noun_of, record
from editor.connections.exporting import with_stored_secrets
from editor.connections.models import ENTRY_ROWS, EntryRow, ModelRole, Provider
from editor.connections.sealing import UnreadableSecret
from editor.rest.problems import Refusal
from providers.config.base import Entry
from providers.config.entries import Config
from providers.config.environment import config_from_environment

logger = logging.getLogger(__name__)


def workspace_config(workspace_id: int) -> Config:
    """Decrypted, for making calls with."""
    stored = {row_type.section: _readable_entries(row_type, workspace_id) for row_type in ENTRY_ROWS}
    return Config.model_validate(stored).over(environment_config(workspace_id))


def _readable_entries(row_type: type[EntryRow], workspace_id: int) -> dict[str, Entry]:
    entries = {}
    for row in row_type.objects.in_workspace(workspace_id):
        try:
            entries[row.name] = row.entry
        except UnreadableSecret:
            logger.error(
                '%s "%s" is left out: its secrets were stored under another FLOWYARD_SECRET_KEY. '
                "Restore that key, or enter them again in the admin site.",
                row.section,
                row.name,
            )
    return entries


def environment_config(workspace_id: int) -> Config:
    """The server's environment belongs to its operator, so only the default workspace sees it."""
    config = config_from_environment()
    is_default = Workspace.objects.filter(pk=workspace_id, name=DEFAULT_WORKSPACE)
    return config if config.providers and is_default.exists() else Config()


def model_roles(workspace_id: int) -> set[str]:
    stored = ModelRole.objects.in_workspace(workspace_id).values_list("name", flat=True)
    return {*stored, *environment_config(workspace_id).models}


def provider_names(workspace_id: int) -> set[str]:
    stored = Provider.objects.in_workspace(workspace_id).values_list("name", flat=True)
    return {*stored, *environment_config(workspace_id).providers}


@transaction.atomic
def apply_config(workspace_id: int, config: Config, by: Actor | None = None) -> dict[str, dict[str, str]]:
    """Adds and replaces entries by name, all or none. Says of each: created, updated or unchanged."""
    Workspace.objects.select_for_update().get(pk=workspace_id)
    require_whole(workspace_id, config)
    return {
        row_type.section: {
            name: _store(row_type, by or server_actor(workspace_id), name, entry)
            for name, entry in getattr(config, row_type.section).items()
        }
        for row_type in ENTRY_ROWS
    }


def require_whole(workspace_id: int, config: Config) -> None:
    """Whatever its entries name must be among them, or stored already."""
    if dangling := config.over(workspace_config(workspace_id)).dangling_references():
        raise Refusal(422, "invalid-config", f"{' '.join(dangling)} Nothing was changed.")


def _store(row_type: type[EntryRow], actor: Actor, name: str, entry: Entry) -> str:
    row = row_type.objects.visible_to(actor).filter(name=name).first()
    entry = with_stored_secrets(entry, row) if row else entry
    if row and row.holds(entry):
        return "unchanged"
    change = "updated" if row else "created"
    record(actor, f"{noun_of(row_type)}.{'changed' if row else 'created'}", name)
    row = row or row_type(workspace_id=actor.workspace_id, name=name)
    row.entry = entry
    row.save()
    return change
