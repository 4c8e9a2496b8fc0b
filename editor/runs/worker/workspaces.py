"""Each workspace's connections to the outside, kept up with its configuration."""

import asyncio
from collections.abc import Callable
from dataclasses import replace

from django.conf import settings

from editor.connections.catalogue import list_digests
from editor.connections.health import HealthWriter
from editor.connections.opening import CatalogueWriter, hosting_for
from editor.connections.services import workspace_config
from editor.db.calls import in_database
from editor.files.services import read_file
from editor.triggers.mail.threads import find_thread
from providers.connections import Connections


class WorkspaceConnections:
    def __init__(self, on_change: Callable[[], None]) -> None:
        self._on_change = on_change
        self._connections: dict[int, Connections] = {}
        self._revisions: dict[int, int] = {}
        self._catalogues: dict[int, CatalogueWriter] = {}

    async def at_revision(self, workspace_id: int, revision: int) -> Connections:
        if self._revisions.get(workspace_id, -1) < revision:
            config = await in_database(workspace_config, workspace_id)
            digests = await in_database(list_digests, workspace_id)
            # Another run may have brought in this revision, or a later one, meanwhile.
            if workspace_id not in self._connections:
                catalogue = self._catalogues[workspace_id] = CatalogueWriter(workspace_id)
                self._connections[workspace_id] = Connections(
                    config,
                    settings.ALLOWED_NETWORKS,
                    read_file=lambda file_id: asyncio.to_thread(read_file, workspace_id, file_id),
                    find_thread=find_thread,
                    on_health=HealthWriter(workspace_id).hear,
                    hosting=replace(hosting_for(workspace_id), on_listing=catalogue.hear),
                )
            elif self._revisions[workspace_id] < revision:
                self._connections[workspace_id].reconfigure(config)
                self._follow_lists(workspace_id, digests)
                self._on_change()
            self._revisions[workspace_id] = max(revision, self._revisions.get(workspace_id, -1))
        return self._connections[workspace_id]

    def _follow_lists(self, workspace_id: int, digests: dict[str, str]) -> None:
        """Otherwise this worker would go on failing runs for a drift that another process has seen mended."""
        for toolset in self._catalogues[workspace_id].differing_from(digests):
            self._connections[workspace_id].expire_tools(toolset)

    async def aclose(self) -> None:
        for connections in self._connections.values():
            await connections.aclose()
