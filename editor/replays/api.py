from functools import partial
from uuid import UUID, uuid4

from ninja import Router

from editor.accounts.authentication import ApiRequest
from editor.db.calls import in_database
from editor.replays import comparisons, forks, moves, pinning
from editor.replays.shapes import ForkIn, MoveIn, MoveOut, PinsIn, PinsOut, ReplayIn, ReplayOut
from editor.rest.paging import Page
from editor.runs.shapes import RunOut, Wait
from editor.runs.waiting import at_rest

router = Router(tags=["replays"], by_alias=True)


@router.post("/runs/{run_id}/fork", response={201: RunOut})
async def fork_run(request: ApiRequest, run_id: UUID, body: ForkIn = ForkIn(), wait: Wait = 0) -> RunOut:
    """A new run that inherits this one's results, but for a chosen step and what depends on it."""
    new_id = uuid4()
    return await at_rest(
        request.actor, new_id, wait, partial(in_database, forks.fork, request.actor, run_id, new_id, body)
    )


@router.post("/runs/{run_id}/pins", response=PinsOut)
def pin_outputs(request: ApiRequest, run_id: UUID, body: PinsIn = PinsIn()) -> PinsOut:
    """Copies the run's outputs into its workflow's draft."""
    return pinning.pin_outputs(request.actor, run_id, body.nodes)


@router.post("/deployments/{name}/replay", response=ReplayOut)
def replay_runs(request: ApiRequest, name: str, body: ReplayIn) -> ReplayOut:
    """Plays the latest runs on a version, with their recorded results. Nothing is sent or changed."""
    return comparisons.replay_latest(request.actor, name, body)


@router.get("/deployments/{name}/moves", response=Page[MoveOut])
def list_moves(request: ApiRequest, name: str, cursor: str | None = None) -> Page[MoveOut]:
    """The runs that wait on an earlier rollout, each with why it cannot be moved, if it cannot."""
    return moves.left_behind(request.actor, name, cursor, move=False)


@router.post("/deployments/{name}/moves", response=Page[MoveOut])
def move_runs(request: ApiRequest, name: str, body: MoveIn = MoveIn(), cursor: str | None = None) -> Page[MoveOut]:
    """Moves those of them that fit, a page at a time."""
    return moves.left_behind(request.actor, name, cursor, move=True, only=body.runs)
