from typing import Annotated
from uuid import UUID

from ninja import Query, Router

from editor.accounts.authentication import ApiRequest
from editor.db.calls import in_database
from editor.inspection import listing, moments
from editor.inspection.dashboard import dashboard
from editor.inspection.rewinding import moment_of
from editor.inspection.shapes import ChangesOut, ChildrenOut, DashboardOut, RunFilterIn, SentPromptOut, Span, StateOut
from editor.rest.paging import Page
from editor.runs import lookups
from editor.runs.shapes import RunSummaryOut
from runtime.engine.state import ROOT

router = Router(tags=["inspection"], by_alias=True)

At = Annotated[int, Query(..., ge=1, description="The seq of an event.")]
Offset = Annotated[int, Query(0, ge=-1440, le=1440, alias="utcOffset", description="Minutes east of UTC.")]


@router.get("/runs", response=Page[RunSummaryOut])
async def list_runs(request: ApiRequest, wanted: Query[RunFilterIn], cursor: str | None = None) -> Page[RunSummaryOut]:
    """Latest first."""
    return await in_database(listing.list_runs, request.actor, wanted, cursor)


@router.get("/runs/{run_id}/children", response=ChildrenOut)
async def get_run_children(request: ApiRequest, run_id: UUID) -> ChildrenOut:
    """The workflows that this run may call, as it has them."""
    return ChildrenOut(documents=await in_database(lookups.document_of, request.actor, run_id, "children"))


@router.get("/runs/{run_id}/state", response=StateOut)
async def get_run_state(
    request: ApiRequest, run_id: UUID, at: Annotated[int | None, Query(None, ge=1)] = None, scope: int = ROOT
) -> StateOut:
    """The workflow's `state` just after the event `at`, by default the latest, as the steps of `scope` saw it."""
    return await in_database(lambda: moments.state_after(moment_of(request.actor, run_id, at), scope))


@router.get("/runs/{run_id}/changes", response=ChangesOut)
async def get_state_changes(request: ApiRequest, run_id: UUID, at: At) -> ChangesOut:
    """What a `step.finished` or an `items.merged` did to the state."""
    return ChangesOut(changes=await in_database(lambda: moments.changes_made(moment_of(request.actor, run_id, at))))


@router.get("/runs/{run_id}/prompt", response=SentPromptOut)
async def get_prompt(request: ApiRequest, run_id: UUID, at: At) -> SentPromptOut:
    """What a model was sent by a `call.started`."""
    return await in_database(lambda: moments.prompt_sent(moment_of(request.actor, run_id, at)))


@router.get("/deployments/{name}/dashboard", response=DashboardOut)
async def get_dashboard(request: ApiRequest, name: str, span: Span = "week", utc_offset: Offset = 0) -> DashboardOut:
    """Runs, failures, latency, waiting for people and cost, over the last 1, 7, 30 or 90 days."""
    return await in_database(lambda: dashboard(lookups.deployment_id(request.actor, name), span, utc_offset))
