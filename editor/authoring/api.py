"""The checker is imported only when it is first needed, to keep start-up quick."""

from functools import partial
from uuid import uuid4

from ninja import Query, Router

from editor.accounts.authentication import ApiRequest
from editor.authoring import trials
from editor.authoring.shapes import DataOut, PartialRunIn, PreviewIn, PreviewOut, Source, TypesOut, VocabularyOut
from editor.db.calls import in_database
from editor.runs.shapes import RunOut, StartIn, Wait
from editor.runs.waiting import at_rest

router = Router(tags=["authoring"], by_alias=True)


@router.post("/workflows/{name}/runs", response={201: RunOut})
async def start_test_run(request: ApiRequest, name: str, body: StartIn, wait: Wait = 0) -> RunOut:
    """Runs the draft as it is now, with its pins."""
    run_id = uuid4()
    start = partial(in_database, trials.start_test, request.actor, name, run_id, body)
    return await at_rest(request.actor, run_id, wait, start)


@router.post("/workflows/{name}/nodes/{node}/runs", response={201: RunOut})
async def start_partial_run(request: ApiRequest, name: str, node: str, body: PartialRunIn, wait: Wait = 0) -> RunOut:
    """A test run that stops after this node. Only the nodes that may run need be free of errors."""
    run_id = uuid4()
    start = partial(in_database, trials.start_partial, request.actor, name, node, run_id, body)
    return await at_rest(request.actor, run_id, wait, start)


@router.get("/workflows/{name}/nodes/{node}/types", response=TypesOut)
def get_node_types(request: ApiRequest, name: str, node: str) -> TypesOut:
    """What the checker knows of the names that this node's expressions can use."""
    from editor.authoring.assistance import types_at

    return types_at(request.actor, name, node)


@router.get("/workflows/{name}/nodes/{node}/data", response=DataOut)
def get_node_data(request: ApiRequest, name: str, node: str, source: Query[Source]) -> DataOut:
    """What those names held in a recent test run, with the draft's pins over it."""
    from editor.authoring.assistance import data_at

    return data_at(request.actor, name, node, source)


@router.post("/workflows/{name}/nodes/{node}/preview", response=PreviewOut)
def preview_value(request: ApiRequest, name: str, node: str, body: PreviewIn) -> PreviewOut:
    """Computes a value on that data, within the limits that a run has."""
    from editor.authoring.assistance import preview

    return preview(request.actor, name, node, body)


@router.get("/vocabulary", response=VocabularyOut)
def get_vocabulary(request: ApiRequest) -> VocabularyOut:
    """The filters, tests and functions of expressions, and the model roles and credentials that nodes can name."""
    from editor.authoring.assistance import vocabulary

    return vocabulary(request.actor)
