from collections.abc import Awaitable, Callable
from functools import partial
from typing import Annotated
from uuid import UUID, uuid4

from django.http import HttpResponseBase, StreamingHttpResponse
from ninja import Header, Query, Router, Status

from editor.accounts.authentication import ApiRequest
from editor.accounts.standing import Standing
from editor.db.calls import in_database
from editor.db.writer import write
from editor.rest.paging import PAGE_SIZE, Page
from editor.rest.problems import not_found
from editor.runs import lookups, services, starting
from editor.runs.following import as_event_stream, follow
from editor.runs.models import Callback
from editor.runs.shapes import (
    CallbackOut,
    EventOut,
    RunDocumentOut,
    RunOut,
    SignalIn,
    SpendingOut,
    StartIn,
    Wait,
)
from editor.runs.spending import spending
from editor.runs.storage.reading import as_shown, read_events
from editor.runs.waiting import at_rest
from runtime.language.data import JsonObject

router = Router(tags=["runs"], by_alias=True)

EVENT_STREAM = "text/event-stream"
_ALSO_A_STREAM = {"responses": {200: {"content": {EVENT_STREAM: {"schema": {"type": "string"}}}}}}
_UNBUFFERED = {"Cache-Control": "no-store", "X-Accel-Buffering": "no"}
_KEY = {
    "name": "Idempotency-Key",
    "in": "header",
    "schema": {"type": "string"},
    "description": "A repeat gives the first run.",
}
Seq = Annotated[int, Query(0, ge=0, lt=2**62)]


@router.post("/deployments/{name}/runs", response={201: RunOut, 200: RunOut}, openapi_extra={"parameters": [_KEY]})
async def start_run(request: ApiRequest, name: str, body: StartIn, wait: Wait = 0) -> Status[RunOut]:
    """A repeated `Idempotency-Key` header gives the first run, with status 200."""
    run_id, key = uuid4(), request.META.get("HTTP_IDEMPOTENCY_KEY")
    start = partial(write, starting.start_deployed, request.actor, name, run_id, body, key)
    run = await _awaited(request, run_id, wait, start)
    return Status(201 if run.id == run_id else 200, run)


@router.get("/runs/{run_id}", response=RunOut)
async def get_run(request: ApiRequest, run_id: UUID, wait: Wait = 0) -> RunOut:
    return await _awaited(request, run_id, wait, partial(in_database, lookups.find_run, request.actor, run_id))


async def _awaited(request: ApiRequest, run_id: UUID, wait: float, first: Callable[[], Awaitable[RunOut]]) -> RunOut:
    standing = Standing.of(request, request.actor)
    run = await at_rest(request.actor, run_id, wait, first)
    await standing.require_access()
    return run


@router.delete("/runs/{run_id}", response={204: None})
async def delete_run(request: ApiRequest, run_id: UUID) -> None:
    """Removes a run that has ended, with its journal."""
    await write(services.delete_run, request.actor, run_id)


@router.get("/runs/{run_id}/callback", response=CallbackOut)
def get_callback(request: ApiRequest, run_id: UUID) -> Callback:
    return Callback.objects.get(run__in=lookups.visible_runs(request.actor).filter(id=run_id))


@router.get("/deployments/{name}/usage", response=SpendingOut)
def get_usage(request: ApiRequest, name: str, days: Annotated[int, Query(30, ge=1, le=3650)] = 30) -> JsonObject:
    """Tokens and cost of the runs that started in the last `days`."""
    return spending(lookups.deployment_id(request.actor, name), days)


@router.get("/runs/{run_id}/document", response=RunDocumentOut)
async def get_run_document(request: ApiRequest, run_id: UUID) -> RunDocumentOut:
    """The workflow as this run has it."""
    return RunDocumentOut(document=await in_database(lookups.document_of, request.actor, run_id))


@router.get("/runs/{run_id}/events", response=Page[EventOut], openapi_extra=_ALSO_A_STREAM)
async def list_events(
    request: ApiRequest,
    run_id: UUID,
    after: Seq = 0,
    cursor: Seq = 0,
    last_event_id: Annotated[int, Header(0, alias="Last-Event-ID", ge=0, lt=2**62)] = 0,
    limit: Annotated[int, Query(PAGE_SIZE, ge=1, le=1000)] = PAGE_SIZE,
) -> JsonObject | HttpResponseBase:
    """The journal. `next` is a seq, and may be passed as `cursor` or as `after`.

    With `Accept: text/event-stream`, it is sent as server-sent events until the run ends.
    """
    if not await in_database(lookups.can_see, request.actor, run_id):
        raise not_found("run", run_id)
    if EVENT_STREAM in request.headers.get("Accept", ""):
        frames = follow(run_id, max(after, last_event_id))
        stream = as_event_stream(Standing.of(request, request.actor).while_unchanged(frames))
        return StreamingHttpResponse(stream, content_type=EVENT_STREAM, headers=_UNBUFFERED)
    events = await in_database(read_events, run_id.hex, max(after, cursor), limit + 1)
    following = str(events[limit - 1]["seq"]) if len(events) > limit else None
    return {"items": list(map(as_shown, events[:limit])), "next": following}


@router.post("/runs/{run_id}/signals", response={202: RunOut})
async def send_signal(request: ApiRequest, run_id: UUID, body: SignalIn) -> RunOut:
    return await write(services.send_signal, request.actor, run_id, body.name, body.payload, body.signal_id)


@router.post("/runs/{run_id}/cancel", response={202: RunOut})
async def cancel_run(request: ApiRequest, run_id: UUID) -> RunOut:
    """No step starts from now on. Calls under way are awaited and recorded."""
    return await write(services.cancel_run, request.actor, run_id)
