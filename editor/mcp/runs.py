"""The tool with which agents start, follow and signal runs."""

from functools import partial
from typing import Annotated, Any
from uuid import UUID, uuid4

from pydantic import Field

from editor.db.writer import write
from editor.inspection.listing import list_runs
from editor.inspection.shapes import RunFilterIn
from editor.mcp import awaiting
from editor.mcp.bounding import part_at, present
from editor.mcp.declaring import Call, Reply, Tool
from editor.mcp.standing import show_run
from editor.mcp.steps import recent_steps, whole_event
from editor.rest.shapes import In, Text
from editor.runs import lookups, services, starting
from editor.runs.shapes import SignalIn, StartIn
from editor.runs.waiting import LONGEST_WAIT_SECONDS
from runtime.engine.journal import Status
from runtime.language.data import Json, JsonObject

run = Tool(
    "run",
    "Runs",
    "Start and follow runs. A run goes on by itself, for days if need be, and `run` is its handle. Only a person can "
    "answer its approvals and questions.",
    for_callers=True,
)

Seconds = Annotated[float, Field(ge=0, le=LONGEST_WAIT_SECONDS, description="Seconds to wait. By default 50.")]
Pointer = Annotated[str, Field(description="A JSON Pointer into a large output or event, such as /rows/0.")]


class BeginIn(In):
    deployment: Text
    input: Any = Field({}, description="Must fit the deployment's inputSchema. Usually an object.")
    key: str | None = Field(None, max_length=200, description="Starting again with this key gives the first run.")
    wait: Seconds = awaiting.PATIENCE_SECONDS


class HandleIn(In):
    run: UUID


class ResultIn(HandleIn):
    path: Pointer = ""


class CollectIn(HandleIn):
    wait: Seconds = awaiting.PATIENCE_SECONDS


class StepsIn(HandleIn):
    before: int | None = Field(None, ge=1, le=10**15, description="The `earlier` of the page before.")


class EventIn(ResultIn):
    seq: int = Field(ge=1, le=10**15)


class SendIn(SignalIn, CollectIn):
    pass


class RunsIn(In):
    workflow: Text | None = None
    deployment: Text | None = None
    status: Status | None = None
    cursor: str | None = Field(None, description="The `next` of the page before.")


async def start_deployment(
    call: Call, name: str, given: Json, key: str | None = None, seconds: float = awaiting.PATIENCE_SECONDS
) -> Reply:
    """There is no way to pass a `context` here: it holds the token's user and nothing else."""
    run_id, origin = uuid4(), starting.Origin("mcp", call.actor.username)
    begin = partial(write, starting.start_deployed, call.actor, name, run_id, StartIn(input=given), key, origin)
    return await awaiting.start(call, run_id, begin, seconds)


@run.action("start")
async def start(call: Call, given: BeginIn) -> Reply:
    """Runs a deployment, and answers when the run ends or needs someone."""
    return await start_deployment(call, given.deployment, given.input, given.key, given.wait)


@run.action("get")
async def get(call: Call, given: ResultIn) -> JsonObject:
    """Its status and output now, or what it waits for."""
    found, waits = await awaiting.watch(call, given.run, 0)
    if given.path:
        return {"run": str(found.id), "path": given.path, "value": part_at(found.output, given.path)}
    usage = found.usage.model_dump(by_alias=True) if found.usage.input_tokens else None
    return show_run(call, found, waits) | {"workflow": found.workflow, "deployment": found.deployment, "usage": usage}


@run.action("collect")
async def collect(call: Call, given: CollectIn) -> JsonObject:
    """Waits until it ends or needs something new, such as after a person has answered. Call it again if need be."""
    return show_run(call, *await awaiting.watch(call, given.run, given.wait, patient=True))


@run.action("steps")
def steps(call: Call, given: StepsIn) -> JsonObject:
    """Its latest steps, with the beginnings of their inputs, outputs and errors."""
    return recent_steps(lookups.find_run(call.actor, given.run).id, given.before)


@run.action("event")
def event(call: Call, given: EventIn) -> JsonObject:
    """The whole of the journal's event `seq`: a step's `started` has its input, and its `ended` its output."""
    return {"event": part_at(whole_event(lookups.find_run(call.actor, given.run).id, given.seq), given.path)}


@run.action("signal")
async def signal(call: Call, given: SendIn) -> JsonObject:
    """Sends the signal `name` that a node of the run waits for, and answers as `start` does."""
    send = partial(write, services.send_signal, call.actor, given.run, given.name, given.payload, given.signal_id)
    return show_run(call, *await awaiting.watch(call, given.run, given.wait, send))


@run.action("cancel")
async def cancel(call: Call, given: HandleIn) -> JsonObject:
    """No step starts from now on. Calls under way are awaited."""
    stop = partial(write, services.cancel_run, call.actor, given.run)
    return show_run(call, *await awaiting.watch(call, given.run, 5, stop))


@run.action("list")
def list_some(call: Call, given: RunsIn) -> JsonObject:
    """The latest first."""
    if call.actor.only_runs:
        call.actor.require_scope("read")
    page = list_runs(call.actor, RunFilterIn(**given.model_dump(exclude={"cursor"})), given.cursor)
    fields = {"workflow", "deployment", "status", "outcome", "created_at"}
    rows = [{"run": str(row.id)} | row.model_dump(mode="json", by_alias=True, include=fields) for row in page.items]
    return {"items": list(map(present, rows)), "next": page.next}
