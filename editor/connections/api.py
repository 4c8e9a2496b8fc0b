from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Annotated

from ninja import Query, Router

from editor.accounts.authentication import ApiRequest
from editor.accounts.roles import Role
from editor.connections.calling import call_by_hand
from editor.connections.catalogue import CataloguedTool, catalogued_tools
from editor.connections.listing import refresh_stale_lists, refresh_tool_lists
from editor.connections.models import ToolList, Toolset
from editor.connections.shapes import CallIn, CallOut, PromptOut, ResourceOut, StatusOut, ToolOut, ToolsetStatus
from editor.connections.status import server_status, toolset_status
from editor.rest.paging import PAGE_SIZE, Page, paginate_list
from editor.rest.problems import not_found
from editor.search.listing import page_in_order
from editor.search.services import find
from providers.config.toolsets import STD
from runtime.language.data import JsonObject

router = Router(tags=["tools"], by_alias=True)
router.add_router("", "editor.connections.modelling.api.router")

MOST_PER_PAGE = 5000


@router.get("/status", response=StatusOut)
def get_status(request: ApiRequest) -> StatusOut:
    return server_status(request.actor)


@router.get("/tools", response=Page[ToolOut])
def list_tools(
    request: ApiRequest,
    cursor: str | None = None,
    toolset: str | None = None,
    q: str = "",
    name: Annotated[list[str] | None, Query(max_length=PAGE_SIZE, description="Only these.")] = None,
    schemas: bool = True,
    limit: Annotated[int, Query(ge=1, le=MOST_PER_PAGE, multiple_of=PAGE_SIZE)] = PAGE_SIZE,
) -> Page[ToolOut]:
    """From the stored catalogue. With `q`, those that `/search` finds, best first."""
    tools = _tools(request)
    if toolset is not None and (toolset == STD or _toolset(request, toolset)):
        tools = [tool for tool in tools if tool.name.startswith(f"{toolset}/")]
    by_name = {tool.name: tool for tool in tools if not name or tool.name in name}
    if q.strip():
        names = [hit for hit in find(request.actor, q, ["tool"]).names if hit in by_name]
        page = _first(limit, partial(page_in_order, names), cursor)
    else:
        page = _first(limit, partial(paginate_list, list(by_name), key=str), cursor)
    shown = [
        by_name[name] if schemas else replace(by_name[name], input_schema=None, output_schema=None)
        for name in page.items
    ]
    return Page(items=[ToolOut.model_validate(tool) for tool in shown], next=page.next)


@router.get("/tools/{path:name}", response=ToolOut)
def get_tool(request: ApiRequest, name: str) -> CataloguedTool:
    if found := next((tool for tool in _tools(request) if tool.name == name), None):
        return found
    raise not_found("tool", name)


@router.post("/tool-calls", response=CallOut)
def call_tool(request: ApiRequest, body: CallIn) -> CallOut:
    """Calls a tool now, outside any run. With the policy `ask`, the caller must be a person who may consent."""
    result = call_by_hand(request.actor, body.tool, body.arguments, body.context, confirmed=body.confirm)
    return CallOut.model_validate(result)


@router.post("/toolsets/{name}/test", response=ToolsetStatus)
def test_toolset(request: ApiRequest, name: str) -> ToolsetStatus:
    """Connects to it, and stores its tools, resources and prompts afresh."""
    request.actor.require(Role.EDITOR)
    row = _toolset(request, name)
    refresh_tool_lists(row.workspace_id, [name], probe=True)
    return toolset_status(request.actor, row)


@router.get("/toolsets/{name}/resources", response=Page[ResourceOut])
def list_resources(request: ApiRequest, name: str, cursor: str | None = None) -> Page[ResourceOut]:
    resources = map(ResourceOut.model_validate, _extras(request, name, "resources"))
    return paginate_list(resources, cursor, key=lambda resource: resource.uri)


@router.get("/toolsets/{name}/prompts", response=Page[PromptOut])
def list_prompts(request: ApiRequest, name: str, cursor: str | None = None) -> Page[PromptOut]:
    prompts = map(PromptOut.model_validate, _extras(request, name, "prompts"))
    return paginate_list(prompts, cursor, key=lambda prompt: prompt.name)


def _first(limit: int, page_at: Callable[[str | None], Page[str]], cursor: str | None) -> Page[str]:
    page = page_at(cursor)
    while page.next and len(page.items) < limit:
        more = page_at(page.next)
        page = Page(items=page.items + more.items, next=more.next)
    return page


def _tools(request: ApiRequest) -> list[CataloguedTool]:
    refresh_stale_lists(request.actor.workspace_id)
    return catalogued_tools(request.actor.workspace_id)


def _toolset(request: ApiRequest, name: str) -> Toolset:
    if row := Toolset.objects.visible_to(request.actor).filter(name=name).first():
        return row
    raise not_found("toolset", name)


def _extras(request: ApiRequest, name: str, column: str) -> list[JsonObject]:
    row = _toolset(request, name)
    refresh_stale_lists(row.workspace_id)
    return ToolList.objects.filter(toolset=row).values_list(column, flat=True).first() or []
