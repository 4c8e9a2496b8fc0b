"""The tools that a workspace is known to have, from stored lists and under today's policies."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime
from hashlib import sha256

from django.db import transaction
from django.db.models import F

from editor.connections.models import ToolList, Toolset, raise_config_revision
from editor.connections.packing import pack, unpack
from providers.config.toolsets import STD
from providers.tools.policies import governed
from providers.tools.source import ListedTool, schema_hash
from runtime.language.data import JsonObject
from runtime.ports import ToolInfo

_SUMMED = ("name", "description", "suggested_effect", "schema_hash")
_STORED = ("name", "description", "input_schema", "output_schema", "outcomes")


@dataclass(frozen=True, slots=True)
class CataloguedTool(ListedTool):
    schema_hash: str = ""


Tools = dict[str, CataloguedTool]

# By toolset. Every check of a draft reads the whole catalogue, which may be megabytes of schemas.
_loaded: dict[int, tuple[datetime | None, list[CataloguedTool]]] = {}
_governed: dict[int, tuple[object, Tools]] = {}


def known_tools(workspace_id: int) -> dict[str, ToolInfo]:
    """By full name. Connects to nothing, so of a toolset that has never answered it knows only the rules."""
    return {tool.name: tool for tool in catalogued_tools(workspace_id, or_mentioned=True)}


def tools_of(row: Toolset) -> dict[str, ToolInfo]:
    """By short name."""
    return dict(catalogue_of(row))


def catalogued_tools(workspace_id: int, *, or_mentioned: bool = False) -> list[CataloguedTool]:
    rows = list(Toolset.objects.in_workspace(workspace_id).annotate(asked_at=F("tool_list__asked_at")))
    enabled = [row for row in rows if row.sealed.get("enabled", True)]
    lists = [_under_rules(row, row.asked_at) or (_mentioned(row) if or_mentioned else {}) for row in enabled]
    if not any(row.name == STD for row in rows):
        lists.append(_under_rules(Toolset(name=STD), None))
    return [tool for tools in lists for tool in tools.values()]


def catalogue_of(row: Toolset, *, with_unlisted: bool = False) -> Tools:
    """`with_unlisted` adds the tools that only the entry's own rules mention."""
    asked_at = ToolList.objects.filter(pk=row.pk).values_list("asked_at", flat=True).first() if row.pk else None
    return (_mentioned(row) if with_unlisted else {}) | _under_rules(row, asked_at)


def matching(tools: Iterable[CataloguedTool], search: str) -> list[CataloguedTool]:
    """Those with every word in their name or description."""
    words = search.casefold().split()
    return [tool for tool in tools if all(word in f"{tool.name} {tool.description}".casefold() for word in words)]


def store_tools(workspace_id: int, name: str, tools: Iterable[ToolInfo]) -> str:
    """Writes only if the list has changed, and then tells whatever depends on the configuration. Gives its digest."""
    stored = [_as_stored(tool) for tool in tools]
    digest = sha256(json.dumps([[each[key] for key in _SUMMED] for each in stored]).encode()).hexdigest()
    row = Toolset.objects.in_workspace(workspace_id).filter(name=name).exclude(tool_list__digest=digest).first()
    if row:
        packed, parts = pack(stored)
        with transaction.atomic():
            ToolList.objects.update_or_create({"tools": packed, "parts": parts, "digest": digest}, toolset=row)
            raise_config_revision(row)
    return digest


def list_digests(workspace_id: int) -> dict[str, str]:
    """By toolset. One changes when its stored list does."""
    return dict(ToolList.objects.filter(toolset__workspace_id=workspace_id).values_list("toolset__name", "digest"))


def _mentioned(row: Toolset) -> Tools:
    entry = row.sealed_entry
    names = (*entry.policies, *entry.reads, *entry.idempotent, *entry.tool_approvers)
    return {name: governed(CataloguedTool(name), row.name, entry) for name in names}


def _as_stored(tool: ToolInfo) -> JsonObject:
    stored = {field: getattr(tool, field) for field in _STORED}
    return stored | {"suggested_effect": getattr(tool, "suggested_effect", None), "schema_hash": schema_hash(tool)}


def _from_stored(stored: JsonObject) -> CataloguedTool:
    tool = CataloguedTool(**stored)
    return replace(tool, name=tool.name.partition("/")[2], outcomes=tuple(tool.outcomes))


def _under_rules(row: Toolset, asked_at: datetime | None) -> Tools:
    key, cached = (row.name, row.sealed, asked_at), _governed.get(row.pk)
    if cached is None or cached[0] != key:
        offered, entry = _built_in() if row.name == STD else _offered_by(row, asked_at), row.sealed_entry
        cached = _governed[row.pk] = (key, {tool.name: governed(tool, row.name, entry) for tool in offered})
    return cached[1]


def _offered_by(row: Toolset, asked_at: datetime | None) -> list[CataloguedTool]:
    if row.pk not in _loaded or _loaded[row.pk][0] != asked_at:
        stored = ToolList.objects.filter(pk=row.pk).values_list("tools", "parts").first() or ([], [])
        _loaded[row.pk] = (asked_at, [_from_stored(tool) for tool in unpack(*stored)])
    return _loaded[row.pk][1]


def _built_in() -> list[CataloguedTool]:
    from providers.tools.std import std_tools

    return [_from_stored(_as_stored(t) | {"policy": t.policy, "effect": t.effect}) for t in std_tools().values()]
