"""Waiting for a run on a caller's behalf, with progress, and sending their user to the inbox."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from uuid import UUID

from editor.db.calls import in_database
from editor.mcp.declaring import Call, Invitation, Reply
from editor.mcp.standing import Waits, show_run, waits_of
from editor.rest.problems import Refusal
from editor.runs.lookups import find_run
from editor.runs.shapes import RunOut
from editor.runs.storage.reading import last_seq, read_events
from editor.runs.waiting import LOOK_ANYWAY_SECONDS, on_resting

PATIENCE_SECONDS = 50
"""Many clients give up on a call after a minute."""
MOST_INVITATIONS = 5
"""Clients limit the rounds of one call, and past their limit the caller would get no handle."""

Look = Callable[[], Awaitable[RunOut]]


async def start(call: Call, run_id: UUID, begin: Look, seconds: float = PATIENCE_SECONDS) -> Reply:
    if call.progress:
        await call.progress("Starting the run.")
    return _conclude(call, *await watch(call, run_id, seconds, begin), invitations=0)


async def resume(call: Call, state: str, *, opened: bool) -> Reply:
    """The call that follows an invitation. Its state needs no seal: it names a run, which is looked up as any is."""
    try:
        handle, invitations, request = state.split(" ")
        run_id, rounds = UUID(handle), int(invitations)
    except ValueError as error:
        raise Refusal(422, "invalid-request", "This requestState is not from this server.") from error
    _, waits = await in_database(_look, call, run_id)
    run, waits = await watch(call, run_id, PATIENCE_SECONDS if opened else 0, patient=request in waits)
    return _conclude(call, run, waits, invitations=MOST_INVITATIONS if request in waits else rounds)


def _conclude(call: Call, run: RunOut, waits: Waits, *, invitations: int) -> Reply:
    shown = show_run(call, run, waits)
    if run.status in ("failed", "cancelled"):
        refusal = Refusal(409, f"run-{run.status}", "The run did not complete. What it did until then stands.")
        refusal.extra = shown
        raise refusal
    key, first = next(iter(waits.items()), ("", {}))
    if call.opens_links and "person" in first and invitations < MOST_INVITATIONS:
        message = f"Flowyard is waiting for a person: {first['title']}"
        return Invitation(message, first["link"], f"{run.id} {invitations + 1} {key}")
    return shown


async def watch(
    call: Call, run_id: UUID, seconds: float, begin: Look | None = None, *, patient: bool = False
) -> tuple[RunOut, Waits]:
    """Until the run ends or waits for a person or a signal. If `patient`, not while it waits just as it does now."""
    loop, news = asyncio.get_running_loop(), asyncio.Event()
    give_up_at = loop.time() + seconds
    with on_resting(run_id, lambda _: news.set()):
        run = await (begin or partial(in_database, find_run, call.actor, run_id))()
        waits: Waits = {} if begin and run.id == run_id else await in_database(waits_of, call, run)
        known = _needs(waits) if patient else set()
        while not run.ended_at and not _needs_someone(run, waits, known) and (left := give_up_at - loop.time()) > 0:
            if call.progress:
                await call.progress(await in_database(_narration, run, waits))
            with suppress(TimeoutError):
                await asyncio.wait_for(news.wait(), min(left, LOOK_ANYWAY_SECONDS))
            news.clear()
            run, waits = await in_database(_look, call, run.id)
    if call.progress:
        await call.progress(await in_database(_narration, run, waits))
    return run, waits


def _look(call: Call, run_id: UUID) -> tuple[RunOut, Waits]:
    run = find_run(call.actor, run_id)
    return run, waits_of(call, run)


def _needs_someone(run: RunOut, waits: Waits, known: set[str]) -> bool:
    return run.status == "waiting" and _needs(waits) not in (set(), known)


def _needs(waits: Waits) -> set[str]:
    """Not its timers, which end by themselves."""
    return {key for key, wait in waits.items() if wait.keys() & {"person", "signal", "report"}}


def _narration(run: RunOut, waits: Waits) -> str:
    if person := next((wait for wait in waits.values() if "person" in wait), None):
        return f"Run {run.id} is waiting for a person: {person['title']} {person['link']}"
    recent = [] if run.ended_at else read_events(run.id.hex, max(last_seq(run.id.hex) - 5, 0), 5)
    node = next((event["node"] for event in reversed(recent) if event.get("node")), None)
    return f"Run {run.id} is {run.status}" + (f' at "{node}".' if node else ".")
