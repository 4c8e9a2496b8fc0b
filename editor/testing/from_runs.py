"""Saving a run as a test case of its workflow."""

import asyncio
from itertools import chain, count
from uuid import UUID

from django.db import transaction

from editor.accounts.actors import Actor
from editor.accounts.roles import Role
from editor.audit.log import record
from editor.connections.catalogue import known_tools
from editor.replays.recorded import Recorded, find_recorded, locked_workflow
from editor.rest.problems import Refusal
from editor.testing.cases import store_case
from editor.testing.models import StoredCase
from editor.testing.running import play_case, sealed_outside
from runtime.language.data import JsonObject, same_json
from runtime.replay.to_case import case_of
from runtime.testing.cases import Case


def save_run(actor: Actor, run_id: UUID, name: str | None) -> tuple[StoredCase, list[str]]:
    actor.require(Role.EDITOR)
    past = find_recorded(actor, run_id)
    if past.run.status not in ("completed", "failed", "waiting"):
        raise Refusal(409, "not-at-rest", f"A run that is {past.run.status} cannot become a test.")
    result = past.run.summary["outcome"] or (past.run.summary["error"] or {}).get("code")
    name = name or " ".join(filter(None, [past.run.status, result and f"with {result}"]))
    case = asyncio.run(case_of(past.recording, name, sealed_outside(known_tools(past.run.workspace_id))))
    notes = _keep_what_reproduces(past, case)
    with transaction.atomic():
        workflow = locked_workflow(past.run, "tests")
        taken, stem = set(workflow.cases.values_list("name", flat=True)), case["name"][:190]
        free = next(each for each in chain([stem], (f"{stem} ({n})" for n in count(2))) if each not in taken)
        record(actor, "test.saved", workflow.name, tests=[free])
        return store_case(workflow, case | {"name": free}), notes


def _keep_what_reproduces(past: Recorded, case: JsonObject) -> list[str]:
    """A case that failed on the very version that it came from would only stand in the way of publishing."""
    failures, played = play_case(past.recording.plan, Case.model_validate(case), known_tools(past.run.workspace_id))
    expect = case["expect"]
    if played and failures and "output" in expect and not same_json(expect["output"], played.output):
        del expect["output"]
        note = (
            "The output is not checked: in a test it differs, as it does if it holds a time, an id, usage or context."
        )
        return [note, *_keep_what_reproduces(past, case)]
    return [f"As it is, this case fails on the run's own version. {failure}" for failure in failures[:3]]
