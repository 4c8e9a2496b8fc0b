from functools import partial
from typing import Annotated
from uuid import UUID, uuid4

from ninja import Query, Router, Status

from editor.accounts.authentication import ApiRequest
from editor.database import in_database
from editor.paging import PAGE_SIZE, Page, paginate
from editor.problems import not_found
from editor.runs import lookups, services, starting
from editor.runs.shapes import EventOut, RunDocumentOut, RunOut, RunSummaryOut, SignalIn, StartIn, Wait
from editor.runs.storage.reading import as_shown, read_events
from editor.runs.waiting import at_rest
from editor.writer import write
from runtime.engine.journal import Status as RunStatus
from runtime.language.data import JsonObject

router = Router(tags=["runs"], by_alias=True)

Seq = Annotated[int, Query(0, ge=0, lt=2**62)]


@router.post("/deployments/{name}/runs", response={201: RunOut, 200: RunOut})
async def start_run(request: ApiRequest, name: str, body: StartIn, wait: Wait = 0) -> Status[RunOut]:
    """A repeated `Idempotency-Key` header gives the first run, with status 200."""
    run_id, key = uuid4(), request.META.get("HTTP_IDEMPOTENCY_KEY")
    start = partial(write, starting.start_deployed, request.actor, name, run_id, body, key)
    run = await at_rest(request.actor, run_id, wait, start)
    return Status(201 if run.id == run_id else 200, run)


@router.get("/runs", response=Page[RunSummaryOut])
async def list_runs(
    request: ApiRequest, workflow: str | None = None, status: RunStatus | None = None, cursor: str | None = None
) -> Page[RunSummaryOut]:
    """Latest first."""
    show = partial(lookups.show_run, shape=RunSummaryOut)
    return await in_database(
        lambda: paginate(
            lookups.search_runs(request.actor, workflow, status), cursor, order=["-created_at", "-id"], show=show
        )
    )


@router.get("/runs/{run_id}", response=RunOut)
async def get_run(request: ApiRequest, run_id: UUID, wait: Wait = 0) -> RunOut:
    return await at_rest(request.actor, run_id, wait, partial(in_database, lookups.find_run, request.actor, run_id))


@router.get("/runs/{run_id}/document", response=RunDocumentOut)
async def get_run_document(request: ApiRequest, run_id: UUID) -> RunDocumentOut:
    """The workflow as this run has it."""
    return RunDocumentOut(document=await in_database(lookups.document_of, request.actor, run_id))


@router.get("/runs/{run_id}/events", response=Page[EventOut])
async def list_events(
    request: ApiRequest,
    run_id: UUID,
    after: Seq = 0,
    cursor: Seq = 0,
    limit: Annotated[int, Query(PAGE_SIZE, ge=1, le=1000)] = PAGE_SIZE,
) -> JsonObject:
    """The journal. `next` is a seq, and may be passed as `cursor` or as `after`."""
    if not await in_database(lookups.can_see, request.actor, run_id):
        raise not_found("run", run_id)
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
