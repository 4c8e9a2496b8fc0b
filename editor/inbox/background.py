"""What led to a request, read from the journal, and what each answer leads to."""

import json
from collections.abc import Iterator
from itertools import islice
from uuid import UUID

from editor.accounts.actors import Actor
from editor.inbox.lookups import find_request
from editor.inbox.shapes import BackgroundOut, CauseOut
from editor.runs.models import Run
from editor.runs.plans import plan_for
from editor.runs.storage.reading import read_events
from runtime.engine.plan import Plan, Program
from runtime.engine.state import ROOT, Event
from runtime.language.data import Json

RECENT_EVENTS = 1000
"""Finished steps are looked for this far back, so a long run costs no more than a short one."""
MOST_CAUSES = 6
LONGEST_PREVIEW = 4000


def background_of(actor: Actor, request_id: UUID) -> BackgroundOut:
    request = find_request(actor, request_id)
    columns = ("invoker", "created_at", "setup", "version_id", "version__hash")
    invoker, started_at, setup, version_id, version_hash = Run.objects.values_list(*columns).get(id=request.run_id)
    journal = _Journal(request.run_id.hex, request.seq, plan_for(version_id, version_hash, {}))
    step = journal.at(request.step)
    return BackgroundOut(
        started_by=invoker,
        started_at=started_at,
        trigger=setup["trigger"],
        input=_preview(setup["input"]),
        steps=list(islice(journal.causes(step), MOST_CAUSES))[::-1],
        next=journal.following(step),
        sent_at=[event["at"] for event in journal.of_step(request.step, "call.started") if event["effect"] != "read"],
    )


class _Journal:
    def __init__(self, run_id: str, until: int, plan: Plan) -> None:
        after = max(0, until - RECENT_EVENTS)
        self._run_id, self._plan = run_id, plan
        self._recent = read_events(run_id, after, until - after)
        self._by_seq = {event["seq"]: event for event in self._recent}

    def at(self, seq: int) -> Event:
        if seq not in self._by_seq:
            (self._by_seq[seq],) = read_events(self._run_id, seq - 1, 1)
        return self._by_seq[seq]

    def of_step(self, step: int, kind: str) -> list[Event]:
        return [event for event in self._recent if event["type"] == kind and event.get("step") == step]

    def causes(self, step: Event) -> Iterator[CauseOut]:
        """Latest first, along this step's own path: other items of a map are left out."""
        if "parent" in step:
            step = self.at(step["parent"])
            yield self._cause(step, step.get("input"))
        while True:
            if ending := self._predecessor(step):
                step = self.at(ending["step"])
                yield self._cause(step, ending.get("output", ending.get("error")))
            elif step["scope"] == ROOT:
                return
            else:
                opening = self.at(step["scope"])
                step = self.at(opening["step"])
                yield self._cause(step, opening.get("locals", opening.get("input")))

    def _predecessor(self, step: Event) -> Event | None:
        """A join names none, so the last step to finish before it stands in."""
        for event in reversed(self._recent):
            if step["scope"] < event["seq"] < step["seq"] and "route" in event:
                started = self._by_seq.get(event["step"]) if "from" not in step else None
                if event["node"] == step.get("from"):
                    started = self.at(event["step"])
                if started and started["scope"] == step["scope"] and "parent" not in started:
                    return event
        return None

    def following(self, step: Event) -> dict[str, list[str]]:
        """By route, the names of the nodes that come next."""
        program = self._program(step)
        # A run that was moved to another version may have left the node behind.
        if "parent" in step or (node := program.nodes.get(step["node"])) is None:
            return {}
        routes = (route or "next" for route in program.edges[node.id])
        return {route: [_name(program, target) for target in program.targets(node, route)] for route in routes}

    def _cause(self, step: Event, value: Json) -> CauseOut:
        program, node = self._program(step), step["node"]
        kind = program.nodes[node].title if node in program.nodes else ""
        if isinstance(value, dict) and {"reply", "messages"} <= value.keys():
            value = value["reply"]
        return CauseOut(node=node, label=_name(program, node), type=kind, at=step["at"], value=_preview(value))

    def _program(self, step: Event) -> Program:
        while step["scope"] != ROOT:
            if "workflow" in (opening := self.at(step["scope"])):
                return self._plan.programs[opening["workflow"]]
            step = self.at(opening["step"])
        return self._plan.root


def _name(program: Program, node: str) -> str:
    return (node in program.nodes and program.nodes[node].label) or node


def _preview(value: Json) -> Json:
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    return value if len(text) <= LONGEST_PREVIEW else f"{text[:LONGEST_PREVIEW]}…"
