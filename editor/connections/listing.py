"""Asks tool servers what they offer, and stores the answers."""

import asyncio
from collections.abc import Iterable
from contextlib import aclosing
from dataclasses import asdict

from editor.connections.models import ToolList, Toolset
from editor.connections.services import workspace_config
from providers.config.entries import Config
from providers.config.toolsets import ToolsetConfig
from runtime.errors import CallError
from runtime.language.data import JsonObject

PATIENCE_SECONDS = 20


def refresh_tool_lists(workspace_id: int, names: Iterable[str]) -> dict[str, str]:
    """Returns why each toolset that did not answer failed. Those keep their earlier lists."""
    named = Toolset.objects.in_workspace(workspace_id).filter(name__in=list(names))
    rows = [row for row in named if row.sealed_entry.enabled and row.sealed_entry.provider]
    if not rows:
        return {}
    answers = asyncio.run(_ask_all(_without_rules(workspace_config(workspace_id)), [row.name for row in rows]))
    for row, answer in zip(rows, answers, strict=True):
        ToolList.objects.update_or_create(answer, toolset=row)
    return {row.name: answer["error"] for row, answer in zip(rows, answers, strict=True) if answer["error"]}


def list_tools_never_asked_for(workspace_id: int) -> None:
    """Seeded toolsets are asked when their tools are first wanted, which keeps start-up quick."""
    unasked = Toolset.objects.in_workspace(workspace_id).filter(tool_list=None)
    refresh_tool_lists(workspace_id, unasked.values_list("name", flat=True))


def _without_rules(config: Config) -> Config:
    """Lists are stored as their servers give them, so that a change of policy needs no new list."""
    bare = {name: ToolsetConfig(provider=toolset.provider) for name, toolset in config.toolsets.items()}
    return config.model_copy(update={"toolsets": bare})


async def _ask_all(config: Config, names: list[str]) -> list[JsonObject]:
    from providers.connections import Connections

    async def ask(name: str) -> JsonObject:
        try:
            tools = await asyncio.wait_for(connections.list_tools(name), PATIENCE_SECONDS)
        except CallError as error:
            return {"error": error.message}
        except TimeoutError:
            return {"error": f"It did not answer within {PATIENCE_SECONDS} seconds."}
        return {"error": None, "tools": [asdict(tool) for tool in tools]}

    async with aclosing(Connections(config)) as connections:
        return await asyncio.gather(*map(ask, names))
