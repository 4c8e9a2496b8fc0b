from typing import Annotated

from ninja import Query, Router

from editor.accounts.authentication import ApiRequest
from editor.operations import retention
from editor.operations.models import Retention
from editor.operations.overview import overview
from editor.operations.shapes import MOST_DAYS, OperationsOut, RetentionIn, RetentionOut, RetentionPreviewOut

router = Router(tags=["operations"], by_alias=True)


@router.get("/operations", response=OperationsOut)
def get_operations(request: ApiRequest) -> OperationsOut:
    """Workers, schedulers, the queue and overdue timers."""
    return overview(request.actor)


@router.get("/retention", response=RetentionOut)
def get_retention(request: ApiRequest) -> Retention:
    return retention.retention_of(request.actor)


@router.put("/retention", response=RetentionOut)
def set_retention(request: ApiRequest, body: RetentionIn) -> Retention:
    """Deleting begins within seconds, and cannot be undone."""
    return retention.set_retention(request.actor, body.run_days, body.test_run_days)


@router.get("/retention/preview", response=RetentionPreviewOut)
def preview_retention(
    request: ApiRequest,
    run_days: Annotated[int | None, Query(None, alias="runDays", ge=1, le=MOST_DAYS)] = None,
    test_run_days: Annotated[int | None, Query(None, alias="testRunDays", ge=1, le=MOST_DAYS)] = None,
) -> RetentionPreviewOut:
    return RetentionPreviewOut(runs=retention.preview(request.actor, run_days, test_run_days))
