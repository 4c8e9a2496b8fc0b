from functools import partial
from uuid import UUID

from django.http import StreamingHttpResponse
from ninja import Query, Router

from editor.accounts.actors import Actor
from editor.accounts.authentication import ApiRequest
from editor.db.calls import in_database
from editor.db.writer import write
from editor.inbox import handling, history, lookups, services, shapes
from editor.inbox.background import background_of
from editor.inbox.shapes import EntryOut, RequestOut, ResultOut
from editor.inbox.showing import show_request
from editor.rest import exports
from editor.rest.paging import Page, paginate, paginate_list
from editor.rest.problems import Refusal

router = Router(tags=["inbox"], by_alias=True)


@router.get("/inbox", response=Page[RequestOut])
async def list_requests(
    request: ApiRequest, search: Query[shapes.SearchIn], cursor: str | None = None
) -> Page[RequestOut]:
    """Open requests, oldest first; or closed ones, latest first."""
    requests, order = lookups.search_requests(request.actor, search)
    return await in_database(paginate, requests, cursor, order=order, show=partial(show_request, request.actor))


@router.get("/inbox/counts", response=shapes.CountsOut)
async def count_requests(request: ApiRequest) -> shapes.CountsOut:
    """How many are open in each view."""
    return await in_database(lookups.count_views, request.actor)


@router.get("/inbox/history", response=Page[EntryOut])
async def list_history(
    request: ApiRequest, search: Query[shapes.HistoryIn], cursor: str | None = None
) -> Page[EntryOut]:
    """Answers, time-outs, comments, reassignments and reminders, oldest first. They outlast their runs."""
    entries = history.search_entries(request.actor, search)
    return await in_database(paginate, entries, cursor, order=history.ORDER, show=history.show_entry)


@router.get("/inbox/history/export", openapi_extra=exports.A_FILE)
def export_history(
    request: ApiRequest, search: Query[shapes.HistoryIn], format: exports.Format = "csv"
) -> StreamingHttpResponse:
    entries = history.search_entries(request.actor, search)
    read_page = partial(paginate, entries, order=history.ORDER, show=history.show_entry)
    return exports.as_file("inbox-history", format, EntryOut, read_page)


@router.post("/inbox/answers", response=shapes.ResultsOut)
async def answer_requests(request: ApiRequest, body: shapes.AnswersIn) -> shapes.ResultsOut:
    """Each is answered on its own, in order, so some may be refused while the rest stand."""
    return shapes.ResultsOut(results=[await _result_of(request.actor, answer) for answer in body.answers])


async def _result_of(actor: Actor, answer: shapes.NamedAnswerIn) -> ResultOut:
    try:
        answered = await write(services.answer_request, actor, answer.id, answer.model_dump(exclude={"id"}))
    except Refusal as refusal:
        return ResultOut(id=answer.id, status=refusal.status, code=refusal.code, detail=refusal.detail)
    return ResultOut(id=answer.id, status=200, request=show_request(actor, answered))


@router.get("/inbox/{request_id}", response=RequestOut)
async def get_request(request: ApiRequest, request_id: UUID) -> RequestOut:
    return show_request(request.actor, await in_database(lookups.find_request, request.actor, request_id))


@router.get("/inbox/{request_id}/background", response=shapes.BackgroundOut)
async def get_background(request: ApiRequest, request_id: UUID) -> shapes.BackgroundOut:
    """What led to it, and what comes next on each route."""
    return await in_database(background_of, request.actor, request_id)


@router.post("/inbox/{request_id}/answer", response=RequestOut)
async def answer_request(request: ApiRequest, request_id: UUID, body: shapes.AnswerIn) -> RequestOut:
    """The first answer wins, and a later one is 409."""
    answered = await write(services.answer_request, request.actor, request_id, body.model_dump())
    return show_request(request.actor, answered)


@router.post("/inbox/{request_id}/comments", response={201: EntryOut})
async def add_comment(request: ApiRequest, request_id: UUID, body: shapes.CommentIn) -> EntryOut:
    return history.show_entry(await write(handling.comment, request.actor, request_id, body.text))


@router.post("/inbox/{request_id}/remind", response={202: EntryOut})
async def send_reminder(request: ApiRequest, request_id: UUID) -> EntryOut:
    return history.show_entry(await write(handling.remind, request.actor, request_id))


@router.get("/inbox/{request_id}/candidates", response=Page[shapes.CandidateOut])
async def list_candidates(
    request: ApiRequest, request_id: UUID, cursor: str | None = None
) -> Page[shapes.CandidateOut]:
    """The users, groups and roles that it can be reassigned to."""
    found = await in_database(handling.candidates, request.actor, request_id)
    return paginate_list(found, cursor, key=lambda candidate: f"{candidate.name} {candidate.kind}")


@router.post("/inbox/{request_id}/reassign", response=RequestOut)
async def reassign_request(request: ApiRequest, request_id: UUID, body: shapes.ReassignIn) -> RequestOut:
    changed = await write(handling.reassign, request.actor, request_id, body.assignees, body.comment)
    return show_request(request.actor, changed)
