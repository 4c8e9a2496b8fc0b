from ninja import Router

from editor.accounts.authentication import ApiRequest
from editor.connections.catalogue import known_tools
from editor.connections.listing import list_tools_never_asked_for
from editor.paging import Page, paginate_list
from editor.shapes import Out
from runtime.language.data import JsonObject
from runtime.ports import Effect, Policy

router = Router(tags=["tools"], by_alias=True)


class ToolOut(Out):
    name: str
    description: str
    input_schema: JsonObject | None
    output_schema: JsonObject | None
    outcomes: list[str]
    policy: Policy
    effect: Effect


@router.get("/tools", response=Page[ToolOut])
def list_tools(request: ApiRequest, cursor: str | None = None) -> Page[ToolOut]:
    list_tools_never_asked_for(request.actor.workspace_id)
    tools = map(ToolOut.model_validate, known_tools(request.actor.workspace_id).values())
    return paginate_list(tools, cursor, key=lambda tool: tool.name)
