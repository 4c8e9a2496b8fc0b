"""Whether each provider, model role, toolset and credential works, as tests and real calls have found."""

import asyncio
import logging
from datetime import datetime
from time import monotonic
from typing import Any

from django.db import DatabaseError
from django.utils import timezone

from editor.connections.models import Health
from editor.db.calls import in_database

logger = logging.getLogger(__name__)

PAUSE_SECONDS = 2
"""Between one worker's writes, however often an entry changes between working and failing."""
QUIET_SECONDS = 60
"""For how long more of the same is not news."""

Key = tuple[str, str]


def health_of(workspace_id: int, section: str, name: str) -> Health:
    found = Health.objects.in_workspace(workspace_id).filter(section=section, name=name).first()
    return found or Health(section=section, name=name)


def record_health(workspace_id: int, section: str, name: str, error: str | None = None) -> None:
    """`error` is already redacted, and None for a success."""
    _store(workspace_id, {(section, name): _columns(error)})


class HealthWriter:
    """Hears of every call on a worker's loop, and writes only the news."""

    def __init__(self, workspace_id: int) -> None:
        self._workspace_id = workspace_id
        self._last: dict[Key, tuple[bool, float]] = {}
        self._unwritten: dict[Key, dict[str, Any]] = {}
        self._writing: asyncio.Task[None] | None = None

    def hear(self, section: str, name: str, error: str | None) -> None:
        key, works = (section, name), error is None
        worked, at = self._last.get(key, (None, 0.0))
        if worked == works and monotonic() - at < QUIET_SECONDS:
            return
        self._last[key] = (works, monotonic())
        self._unwritten.setdefault(key, {}).update(_columns(error))
        if self._writing is None or self._writing.done():
            self._writing = asyncio.create_task(self._write())

    async def _write(self) -> None:
        while self._unwritten:
            news, self._unwritten = self._unwritten, {}
            try:
                await in_database(_store, self._workspace_id, news)
            except DatabaseError as error:
                logger.warning("The health of connections could not be stored: %s", error)
            await asyncio.sleep(PAUSE_SECONDS)


def _columns(error: str | None) -> dict[str, datetime | str]:
    return {"succeeded_at": timezone.now()} if error is None else {"failed_at": timezone.now(), "error": error}


def _store(workspace_id: int, news: dict[Key, dict[str, Any]]) -> None:
    for (section, name), columns in news.items():
        Health.objects.update_or_create(columns, workspace_id=workspace_id, section=section, name=name)
