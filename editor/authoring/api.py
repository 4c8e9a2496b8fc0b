from functools import partial
from uuid import uuid4

from ninja import Router

from editor.accounts.authentication import ApiRequest
from editor.authoring import trials
from editor.database import in_database
from editor.runs.shapes import RunOut, StartIn, Wait
from editor.runs.waiting import at_rest

router = Router(tags=["authoring"], by_alias=True)


@router.post("/workflows/{name}/runs", response={201: RunOut})
async def start_test_run(request: ApiRequest, name: str, body: StartIn, wait: Wait = 0) -> RunOut:
    """Runs the draft as it is now, with its pins."""
    run_id = uuid4()
    start = partial(in_database, trials.start_test, request.actor, name, run_id, body)
    return await at_rest(request.actor, run_id, wait, start)
