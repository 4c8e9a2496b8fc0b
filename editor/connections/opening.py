"""A workspace's connections, tied to the database: for a worker, and for a request that needs one for a moment."""

import asyncio
import logging
from functools import partial

from django.conf import settings
from django.db import DatabaseError

from editor.connections.catalogue import store_tools
from editor.connections.tokens import TokenStore
from editor.db.calls import in_database
from providers.config.entries import Config
from providers.connections import Connections
from providers.current import OnHealth
from providers.tools.hosting import Hosting
from runtime.ports import ToolInfo

logger = logging.getLogger(__name__)


def hosting_for(workspace_id: int) -> Hosting:
    return Hosting(token_store=partial(TokenStore, workspace_id), reloads=settings.EMBEDDED)


def passing_connections(workspace_id: int, config: Config, on_health: OnHealth | None = None) -> Connections:
    """They share no session with runs. The caller closes them."""
    return Connections(config, settings.ALLOWED_NETWORKS, on_health=on_health, hosting=hosting_for(workspace_id))


class CatalogueWriter:
    """Stores the lists that a worker sees, so that the editor learns of a change without anyone's asking."""

    def __init__(self, workspace_id: int) -> None:
        self._workspace_id = workspace_id
        self._writes: set[asyncio.Task[None]] = set()
        self._digests: dict[str, str] = {}

    def differing_from(self, stored: dict[str, str]) -> list[str]:
        """The toolsets whose stored list, by its digest, is not the one that this worker last saw."""
        return [toolset for toolset, digest in stored.items() if self._digests.get(toolset) != digest]

    def hear(self, toolset: str, tools: list[ToolInfo]) -> None:
        self._writes.add(write := asyncio.create_task(self._write(toolset, tools)))
        write.add_done_callback(self._writes.discard)

    async def _write(self, toolset: str, tools: list[ToolInfo]) -> None:
        try:
            self._digests[toolset] = await in_database(store_tools, self._workspace_id, toolset, tools)
        except (DatabaseError, ValueError) as error:
            logger.warning('The tools of "%s" could not be stored: %s', toolset, error)
