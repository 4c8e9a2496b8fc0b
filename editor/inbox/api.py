from functools import partial
from typing import Literal
from uuid import UUID

from ninja import Router

from editor.accounts.authentication import ApiRequest
from editor.database import in_database
from editor.inbox import services
from editor.inbox.shapes import AnswerIn, RequestOut, show_request
from editor.paging import Page, paginate
from editor.writer import write

router = Router(tags=["inbox"], by_alias=True)


@router.get("/inbox", response=Page[RequestOut])
async def list_requests(
    request: ApiRequest, run: UUID | None = None, status: Literal["open", "done"] = "open", cursor: str | None = None
) -> Page[RequestOut]:
    """Open requests, oldest first; or closed ones, latest first."""
    requests = services.requests_for(request.actor)
    if run:
        requests = requests.filter(run_id=run)
    if status == "open":
        requests, order = requests.filter(status="open"), ["created_at", "seq", "id"]
    else:
        requests, order = requests.filter(closed_at__isnull=False), ["-closed_at", "-id"]
    return await in_database(paginate, requests, cursor, order=order, show=partial(show_request, request.actor))


@router.get("/inbox/{request_id}", response=RequestOut)
def get_request(request: ApiRequest, request_id: UUID) -> RequestOut:
    return show_request(request.actor, services.requests_for(request.actor).get(id=request_id))


@router.post("/inbox/{request_id}/answer", response=RequestOut)
async def answer_request(request: ApiRequest, request_id: UUID, body: AnswerIn) -> RequestOut:
    """The first answer wins, and a later one is 409."""
    answered = await write(services.answer_request, request.actor, request_id, body.model_dump())
    return show_request(request.actor, answered)
