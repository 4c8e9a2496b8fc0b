from typing import Annotated
from uuid import UUID

from ninja import Header, Router, Status

from editor.accounts.authentication import ApiRequest
from editor.playbooks import walks
from editor.playbooks.shapes import StepReportIn, WalkIn, WalkOut

router = Router(tags=["playbooks"], by_alias=True)

Key = Annotated[str | None, Header(None, alias="Idempotency-Key", description="A repeat gives the first walk.")]


@router.post("/playbooks/{name}/walks", response={201: WalkOut, 200: WalkOut})
def start_walk(request: ApiRequest, name: str, key: Key = None, body: WalkIn = WalkIn()) -> Status[WalkOut]:
    """Gives the first step. The playbook itself is created, edited and published under `/workflows`."""
    walk, is_new = walks.start_walk(request.actor, name, body, key)
    return Status(201 if is_new else 200, walk)


@router.get("/walks/{run_id}", response=WalkOut)
def get_walk(request: ApiRequest, run_id: UUID) -> WalkOut:
    """Its journal, cancelling and deleting are under `/runs/{id}`."""
    return walks.find_walk(request.actor, run_id)


@router.post("/walks/{run_id}/reports", response=WalkOut)
def report_step(request: ApiRequest, run_id: UUID, body: StepReportIn) -> WalkOut:
    """Records what came of a step, and gives the next. A repeat changes nothing; a rival report is 409."""
    return walks.report_step(request.actor, run_id, body)
