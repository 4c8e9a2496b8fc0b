from ninja import Router

from editor.accounts.authentication import ApiRequest
from editor.accounts.standing import Standing
from editor.assistant import services
from editor.assistant.from_tool import draft_from_tool
from editor.assistant.shapes import AdviceOut, PromptIn, ToolDraftIn
from editor.workflows.api import get_draft
from editor.workflows.shapes import DraftOut

router = Router(tags=["assistant"], by_alias=True)


@router.post("/workflows/{name}/assistant", response=AdviceOut)
async def ask_assistant(request: ApiRequest, name: str, body: PromptIn) -> AdviceOut:
    """Has the configured model answer a question or propose a change to the draft. Nothing is saved or run."""
    standing = Standing.of(request, request.actor)
    advice = await services.advise(request.actor, name, body)
    await standing.require_access()
    return advice


@router.post("/tool-drafts", response={201: DraftOut})
def create_from_tool(request: ApiRequest, body: ToolDraftIn) -> DraftOut:
    """A new workflow that takes the tool's arguments, calls it and gives its result."""
    return get_draft(request, draft_from_tool(request.actor, body.tool).name)
