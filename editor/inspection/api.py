from functools import partial

from ninja import Router

from editor.accounts.authentication import ApiRequest
from editor.database import in_database
from editor.paging import Page, paginate
from editor.runs import lookups
from editor.runs.shapes import RunSummaryOut
from runtime.engine.journal import Status as RunStatus

router = Router(tags=["inspection"], by_alias=True)


@router.get("/runs", response=Page[RunSummaryOut])
async def list_runs(
    request: ApiRequest,
    workflow: str | None = None,
    deployment: str | None = None,
    status: RunStatus | None = None,
    cursor: str | None = None,
) -> Page[RunSummaryOut]:
    """Latest first."""
    show = partial(lookups.show_run, shape=RunSummaryOut)
    return await in_database(
        lambda: paginate(
            lookups.search_runs(request.actor, workflow, deployment, status),
            cursor,
            order=["-created_at", "-id"],
            show=show,
        )
    )
