"""Copying a run's outputs into its workflow's draft, as pins."""

import json
import re
from collections import defaultdict
from uuid import UUID

from django.db import transaction

from editor.accounts.actors import Actor
from editor.replays.recorded import find_recorded, locked_workflow
from editor.replays.shapes import PinsOut
from editor.workflows.outline import nodes_of
from editor.workflows.services import patch_draft
from runtime.engine.state import Event
from runtime.language.data import JsonObject
from runtime.replay.recording import Recording

MOST_VISITS = 100
_COSTLY = ("agent-request", "tool-call", "http", "approval", "user-input", "await-signal", "child-workflow")
_MAY_HOLD_A_FORM = re.compile(r'"(expr|template|literal)"')


def pin_outputs(actor: Actor, run_id: UUID, only: list[str] | None) -> PinsOut:
    past = find_recorded(actor, run_id)
    with transaction.atomic():
        workflow = locked_workflow(past.run, "draft")
        present = [node.get("id") for _, node in nodes_of(workflow.document)]
        pins = {
            node: {"steps": steps[:MOST_VISITS]}
            for node, steps in _steps(past.recording, only).items()
            if node in present
        }
        earlier = workflow.document.get("pins")
        patch = [{"op": "add", "path": "/pins", "value": (earlier if isinstance(earlier, dict) else {}) | pins}]
        patch_draft(actor, workflow.name, workflow.revision, patch if pins else [])
    return PinsOut(workflow=workflow.name, nodes=list(pins))


def _steps(recording: Recording, only: list[str] | None) -> dict[str, list[JsonObject]]:
    nodes = recording.plan.root.nodes
    wanted = {node for node in nodes if nodes[node].type in _COSTLY} if only is None else set(only)
    steps = defaultdict(list)
    for visit in recording.visits.values():
        is_own = visit.workflow is None and "parent" not in visit.started
        if is_own and visit.node in wanted and visit.ending and visit.ending.get("route"):
            steps[visit.node].append(_pin(visit.ending))
    return steps


def _pin(ending: Event) -> JsonObject:
    """A pin is evaluated, and data never may be."""
    output = ending.get("output", ending.get("error"))
    return {
        "route": ending["route"],
        "output": {"literal": output} if _MAY_HOLD_A_FORM.search(json.dumps(output)) else output,
    }
