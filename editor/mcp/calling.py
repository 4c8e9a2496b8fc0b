"""One `tools/call`: from the SDK's request to a tool, and from its reply or refusal to a result."""

import logging
from itertools import count

import mcp_types as types
from mcp import MCPError

from editor.accounts.authentication import ApiRequest
from editor.accounts.standing import Standing
from editor.db.calls import in_database
from editor.mcp import awaiting, exposed
from editor.mcp.bounding import as_text, bounded
from editor.mcp.declaring import Call, Invitation, Reply
from editor.mcp.drafts import show_problems
from editor.mcp.endpoint import address_of
from editor.mcp.protocol import Context, opens_links, wants_progress
from editor.mcp.registry import built_in
from editor.rest.failures import refusal_for
from editor.rest.problems import Refusal
from runtime.language.data import JsonObject
from runtime.language.plain import ValueFault, copy_json
from runtime.language.wording import excerpt, suggest

logger = logging.getLogger(__name__)

Result = types.CallToolResult | types.InputRequiredResult

_LINK = "link"


def request_of(context: Context) -> ApiRequest:
    assert context.request
    request: ApiRequest = context.request.scope["flowyard"]
    return request


async def call_tool(context: Context, params: types.CallToolRequestParams) -> Result:
    request = request_of(context)
    standing, reports = Standing.of(request, request.actor), count(1)

    async def report(message: str) -> None:
        await standing.require_access()
        await context.session.report_progress(next(reports), message=message)

    call = Call(
        actor=request.actor,
        address=address_of(request),
        progress=report if wants_progress(context) else None,
        opens_links=opens_links(context),
    )
    try:
        reply = await _reply(call, params)
        await standing.require_access()
    except MCPError:
        raise
    except Exception as error:
        return _failure(params.name, error)
    return _result(reply)


async def _reply(call: Call, params: types.CallToolRequestParams) -> Reply:
    if params.request_state is not None:
        response = (params.input_responses or {}).get(_LINK)
        return await awaiting.resume(call, params.request_state, opened=getattr(response, "action", None) == "accept")
    try:
        arguments = copy_json(params.arguments or {})
    except ValueFault as fault:
        raise Refusal(422, "invalid-request", f"The arguments cannot be taken: {fault}") from fault
    if tool := built_in().get(params.name):
        if call.actor.only_runs and not tool.for_callers:
            call.actor.require_scope("read")
        return await tool.perform(call, arguments)
    if found := await in_database(exposed.find_tool, call.actor, params.name):
        return await exposed.perform(call, found, arguments)
    fix = suggest(params.name, built_in(), "If it is a deployment, it is not exposed as a tool: start it with `run`.")
    raise MCPError(types.INVALID_PARAMS, f'There is no tool "{excerpt(params.name)}". {fix}')


def _result(reply: Reply) -> Result:
    if isinstance(reply, Invitation):
        # Only ever a link. Whatever a client sends back is the agent's word, and answers nothing.
        link = types.ElicitRequest(params=types.ElicitRequestURLParams(message=reply.message, url=reply.url))
        return types.InputRequiredResult(input_requests={_LINK: link}, request_state=reply.state)
    if isinstance(reply, str):
        return types.CallToolResult(content=[types.TextContent(text=reply)])
    fields = _sendable(reply)
    return types.CallToolResult(content=[types.TextContent(text=as_text(fields))], structured_content=fields)


def _failure(tool: str, error: Exception) -> types.CallToolResult:
    if (refusal := refusal_for(error)) is None:
        logger.error("The MCP tool %r failed.", tool, exc_info=error)
        refusal = Refusal(500, "server-error", "Something went wrong in the server. Its log has the details.")
    fields = {"code": refusal.code, "detail": refusal.detail, **refusal.extra}
    if refusal.code == "invalid-workflow":
        fields |= show_problems(refusal.extra["problems"])
    # Not as structured content, which some clients hold to the tool's output schema even in an error.
    return types.CallToolResult(content=[types.TextContent(text=as_text(_sendable(fields)))], is_error=True)


def _sendable(fields: JsonObject) -> JsonObject:
    return bounded({key: value for key, value in fields.items() if value is not None})
