"""Asks toolsets what they offer, and stores the answers."""

import asyncio
import time
from collections.abc import Iterable
from contextlib import aclosing, suppress
from dataclasses import asdict, dataclass
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from django.conf import settings
from django.db.models import F
from django.utils import timezone

from editor.connections.catalogue import store_tools
from editor.connections.health import record_health
from editor.connections.models import ToolList, Toolset
from editor.connections.services import workspace_config
from providers.config.entries import Config
from providers.config.toolsets import PythonModule
from providers.tools.source import Extras
from runtime.errors import CallError
from runtime.ports import ToolInfo

if TYPE_CHECKING:
    from providers.connections import Connections

PATIENCE_SECONDS = 30
UNREADABLE = "Its secrets were stored under another FLOWYARD_SECRET_KEY. Restore that key, or enter them again."


@dataclass(slots=True)
class _Answer:
    tools: list[ToolInfo] | None = None
    extras: Extras | None = None
    error: str | None = None


def refresh_tool_lists(workspace_id: int, names: Iterable[str], *, probe: bool = False) -> dict[str, str]:
    """Returns why each toolset that failed did so. Those keep their earlier lists."""
    named = Toolset.objects.in_workspace(workspace_id).filter(name__in=list(names))
    rows = [row for row in named if row.sealed_entry.enabled and row.sealed_entry.provider]
    if not rows:
        return {}
    answers = asyncio.run(_ask_all(workspace_id, workspace_config(workspace_id), [row.name for row in rows], probe))
    for row, answer in zip(rows, answers, strict=True):
        if answer.tools is not None:
            store_tools(workspace_id, row.name, answer.tools)
        listed, _ = ToolList.objects.only("pk").get_or_create(toolset=row)
        extras = asdict(answer.extras) if answer.extras else {}
        ToolList.objects.filter(pk=listed.pk).update(asked_at=timezone.now(), **extras)
        record_health(workspace_id, row.section, row.name, answer.error)
    return {row.name: answer.error for row, answer in zip(rows, answers, strict=True) if answer.error}


def list_tools_never_asked_for(workspace_id: int) -> None:
    """Seeded toolsets are asked when their tools are first wanted, which keeps start-up quick."""
    unasked = Toolset.objects.in_workspace(workspace_id).filter(tool_list=None)
    refresh_tool_lists(workspace_id, unasked.values_list("name", flat=True))


def refresh_stale_lists(workspace_id: int) -> None:
    """Also those of Python toolsets that have been edited."""
    list_tools_never_asked_for(workspace_id)
    rows = Toolset.objects.in_workspace(workspace_id).annotate(asked_at=F("tool_list__asked_at"))
    refresh_tool_lists(workspace_id, [row.name for row in rows if row.asked_at and _edited_since(row, row.asked_at)])


def _edited_since(row: Toolset, moment: datetime) -> bool:
    provider = row.sealed_entry.provider
    if not isinstance(provider, PythonModule) or not provider.is_reloaded(by_default=settings.EMBEDDED):
        return False
    folder = Path(provider.path)
    files = [*folder.glob("*.py"), *(folder / provider.module.partition(".")[0]).rglob("*.py")]
    with suppress(OSError):
        return any(moment.timestamp() < file.stat().st_mtime <= time.time() for file in files)
    return False


async def _ask_all(workspace_id: int, config: Config, names: list[str], probe: bool) -> list[_Answer]:
    from editor.connections.opening import passing_connections

    async def ask(name: str) -> _Answer:
        return await _ask(connections, name, probe) if name in config.toolsets else _Answer(error=UNREADABLE)

    async with aclosing(passing_connections(workspace_id, config)) as connections:
        return await asyncio.gather(*map(ask, names))


async def _ask(connections: "Connections", name: str, probe: bool) -> _Answer:
    answer = _Answer()
    try:
        async with asyncio.timeout(PATIENCE_SECONDS):
            answer.tools = await connections.list_tools(name)
            if probe:
                await connections.probe(name)
    except CallError as error:
        answer.error = error.message
    except TimeoutError:
        answer.error = f'Toolset "{name}" did not answer within {PATIENCE_SECONDS} seconds.'
    else:
        # Its tools work, whatever becomes of these.
        with suppress(CallError, TimeoutError):
            answer.extras = await asyncio.wait_for(connections.list_extras(name), PATIENCE_SECONDS)
    return answer
