"""The tools that a workspace is known to have, from stored lists and under today's policies."""

from dataclasses import replace

from editor.connections.models import Toolset
from providers.config.toolsets import STD
from providers.tools.policies import governed
from runtime.ports import ToolInfo


def known_tools(workspace_id: int) -> dict[str, ToolInfo]:
    """By full name. Connects to nothing."""
    rows = {row.name: row for row in Toolset.objects.in_workspace(workspace_id).select_related("tool_list")}
    rows.setdefault(STD, Toolset(name=STD))
    return {tool.name: tool for row in rows.values() if row.sealed_entry.enabled for tool in tools_of(row).values()}


def tools_of(row: Toolset, *, with_unlisted: bool = False) -> dict[str, ToolInfo]:
    """By short name. `with_unlisted` adds those that only the entry's own rules mention."""
    entry = row.sealed_entry
    mentioned = [*entry.policies, *entry.reads, *entry.idempotent] if with_unlisted else []
    tools = {name: ToolInfo(name) for name in mentioned} | {tool.name: tool for tool in _offered_by(row)}
    return {name: governed(tool, row.name, entry) for name, tool in tools.items()}


def _offered_by(row: Toolset) -> list[ToolInfo]:
    if row.name == STD:
        from providers.tools.std import std_tools

        tools = list(std_tools().values())
    else:
        stored = row.tool_list.tools if hasattr(row, "tool_list") else []
        tools = [ToolInfo(**{**tool, "outcomes": tuple(tool["outcomes"])}) for tool in stored]
    return [replace(tool, name=tool.name.partition("/")[2]) for tool in tools]
