"""The protocol, by the official SDK. It keeps no sessions, so any web process can answer any request."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import mcp_types as types
from django.conf import settings
from mcp import MCPError
from mcp.server import Server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager

from editor.authoring.guide import TOPICS, Topic, guide
from editor.db.calls import in_database
from editor.mcp import exposed, prompts
from editor.mcp.calling import call_tool, request_of
from editor.mcp.declaring import Tool
from editor.mcp.protocol import Context, introduction
from editor.mcp.registry import built_in
from editor.rest.failures import refusal_for

T = TypeVar("T")

_GUIDE = "flowyard://guide/"


def _listed(tool: Tool) -> types.Tool:
    return types.Tool(
        name=tool.name,
        title=tool.title,
        description=tool.description,
        input_schema=tool.input_schema,
        annotations=types.ToolAnnotations(read_only_hint=tool.only_reads),
    )


_BUILT_IN = [(tool, _listed(tool)) for tool in built_in().values()]


async def _look_up(function: Callable[..., T], context: Context, *arguments: object) -> T:
    try:
        return await in_database(function, request_of(context).actor, *arguments)
    except Exception as error:
        if refusal := refusal_for(error):
            raise MCPError(types.INVALID_PARAMS, refusal.detail) from error
        raise


async def _list_tools(context: Context, params: types.PaginatedRequestParams | None) -> types.ListToolsResult:
    actor, cursor = request_of(context).actor, params.cursor if params else None
    page = await _look_up(exposed.list_tools, context, cursor)
    own = [listed for tool, listed in _BUILT_IN if not cursor and (tool.for_callers or not actor.only_runs)]
    return types.ListToolsResult(tools=[*own, *map(types.Tool.model_validate, page.items)], next_cursor=page.next)


async def _list_prompts(context: Context, params: types.PaginatedRequestParams | None) -> types.ListPromptsResult:
    return await _look_up(prompts.list_prompts, context, params.cursor if params else None)


async def _get_prompt(context: Context, params: types.GetPromptRequestParams) -> types.GetPromptResult:
    return await _look_up(prompts.get_prompt, context, params.name, (params.arguments or {}).get("task"))


async def _list_resources(context: Context, params: object) -> types.ListResourcesResult:
    resources = [
        types.Resource(uri=f"{_GUIDE}{topic}", name=f"guide-{topic}", description=about, mime_type="text/markdown")
        for topic, about in TOPICS.items()
    ]
    return types.ListResourcesResult(resources=resources)


async def _list_templates(context: Context, params: object) -> types.ListResourceTemplatesResult:
    """Clients ask any server that has resources."""
    return types.ListResourceTemplatesResult(resource_templates=[])


async def _read_resource(context: Context, params: types.ReadResourceRequestParams) -> types.ReadResourceResult:
    if params.uri not in (f"{_GUIDE}{topic}" for topic in TOPICS):
        raise MCPError(types.INVALID_PARAMS, f"There is no such resource. Begin with {_GUIDE}language.")
    text = guide(cast(Topic, params.uri.removeprefix(_GUIDE)))
    page = types.TextResourceContents(uri=params.uri, mime_type="text/markdown", text=text)
    return types.ReadResourceResult(contents=[page])


_server: Server[Any] = Server(
    **introduction(),
    # No argument is mirrored in a header. Without this, the SDK lists every tool before each call to find that out.
    get_tool_input_schema=lambda _: None,
    on_list_tools=_list_tools,
    on_call_tool=call_tool,
    on_list_prompts=_list_prompts,
    on_get_prompt=_get_prompt,
    on_list_resources=_list_resources,
    on_list_resource_templates=_list_templates,
    on_read_resource=_read_resource,
)


async def serve(scope: Any, receive: Any, send: Any) -> None:
    """daphne has no lifespan in which to run one manager, and one without sessions costs little to make."""
    limit = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
    manager = StreamableHTTPSessionManager(_server, stateless=True, max_request_body_size=limit)
    async with manager.run():
        await manager.handle_request(scope, receive, send)
