"""The protocol, by the official SDK. It keeps no sessions, so any web process can answer any request."""

from importlib.metadata import version
from typing import Any, cast

import mcp_types as types
from django.conf import settings
from mcp import MCPError
from mcp.server import Server
from mcp.server.streamable_http_manager import StreamableHTTPSessionManager

from editor.database import in_database
from editor.guide import TOPICS, Topic, guide
from editor.mcp import exposed
from editor.mcp.calling import Context, call_tool, request_of
from editor.mcp.declaring import Tool
from editor.mcp.registry import built_in
from editor.problems import Refusal

INSTRUCTIONS = """\
Flowyard runs workflows durably, with people approving what matters. Begin with `overview`.
To write a workflow: read `guide`, find tools with `find_tools`, `workflow` create, mend the problems that come back \
with `workflow` patch, then test and publish it, and deploy it with `deployment`.
Only people approve requests and grants. When a result has a link for that, give it to your user."""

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


async def _list_tools(context: Context, params: types.PaginatedRequestParams | None) -> types.ListToolsResult:
    actor, cursor = request_of(context).actor, params.cursor if params else None
    try:
        page = await in_database(exposed.list_tools, actor, cursor)
    except Refusal as refusal:
        raise MCPError(types.INVALID_PARAMS, refusal.detail) from refusal
    own = [listed for tool, listed in _BUILT_IN if not cursor and (tool.for_callers or not actor.only_runs)]
    return types.ListToolsResult(tools=[*own, *map(types.Tool.model_validate, page.items)], next_cursor=page.next)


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
    "flowyard",
    title="Flowyard",
    version=version("flowyard"),
    instructions=INSTRUCTIONS,
    # No argument is mirrored in a header. Without this, the SDK lists every tool before each call to find that out.
    get_tool_input_schema=lambda _: None,
    on_list_tools=_list_tools,
    on_call_tool=call_tool,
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
