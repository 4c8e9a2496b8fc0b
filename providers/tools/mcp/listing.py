"""Lists what a server offers, to the last page. Nothing that is listed is fetched."""

import asyncio
from collections.abc import Awaitable, Callable
from typing import Any

import mcp_types as types
from mcp.client.session import ClientSession
from mcp.shared.exceptions import MCPError

from providers.tools.mcp.results import to_info
from providers.tools.source import Extras
from runtime.language.data import JsonObject
from runtime.ports import ToolInfo

MOST_PAGES = 100
LISTING_SECONDS = 60


async def list_tools(client: ClientSession) -> list[ToolInfo]:
    if not _offers(client, "tools"):
        return []
    return list({tool.name: to_info(tool) for tool in await _every(client.list_tools, "tools")}.values())


async def list_extras(client: ClientSession) -> Extras:
    resources, prompts = [], []
    if _offers(client, "resources"):
        resources = await _if_known(client.list_resources, "resources")
        resources += await _if_known(client.list_resource_templates, "resource_templates")
    if _offers(client, "prompts"):
        prompts = await _if_known(client.list_prompts, "prompts")
    return Extras(
        list({each["uri"]: each for each in map(_resource, resources)}.values()),
        list({each.name: _prompt(each) for each in prompts}.values()),
    )


def _offers(client: ClientSession, capability: str) -> bool:
    return not client.server_capabilities or getattr(client.server_capabilities, capability) is not None


async def _every(ask: Callable[..., Awaitable[Any]], field: str) -> list[Any]:
    found: list[Any] = []
    seen: set[str | None] = set()
    cursor = None
    async with asyncio.timeout(LISTING_SECONDS):
        while cursor not in seen and len(seen) < MOST_PAGES:
            seen.add(cursor)
            page = await ask(params=types.PaginatedRequestParams(cursor=cursor) if cursor else None)
            found += getattr(page, field)
            cursor = page.next_cursor or None
    return found


async def _if_known(ask: Callable[..., Awaitable[Any]], field: str) -> list[Any]:
    """Many servers that have resources know nothing of templates."""
    try:
        return await _every(ask, field)
    except MCPError as error:
        if error.code != types.METHOD_NOT_FOUND:
            raise
        return []


def _resource(resource: types.Resource | types.ResourceTemplate) -> JsonObject:
    return {
        "uri": resource.uri if isinstance(resource, types.Resource) else resource.uri_template,
        "name": resource.name,
        "description": resource.description or "",
        "mimeType": resource.mime_type,
        "isTemplate": isinstance(resource, types.ResourceTemplate),
    }


def _prompt(prompt: types.Prompt) -> JsonObject:
    arguments = [
        {"name": each.name, "description": each.description or "", "required": bool(each.required)}
        for each in prompt.arguments or ()
    ]
    return {"name": prompt.name, "description": prompt.description or "", "arguments": arguments}
