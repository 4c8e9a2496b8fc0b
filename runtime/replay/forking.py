"""A fork's journal begins with what it inherits: every recorded result that does not depend on the chosen step."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from runtime.engine.engine import RunSetup
from runtime.engine.plan import Plan
from runtime.engine.state import Event
from runtime.errors import StepError
from runtime.language.data import Json
from runtime.language.values import as_text
from runtime.language.wording import choose_from
from runtime.nodes.base import Finished
from runtime.nodes.condition import Condition
from runtime.nodes.switch import Switch
from runtime.ports import ToolInfo
from runtime.replay.playback import Playback
from runtime.replay.recording import Recording, Visit
from runtime.replay.signatures import differing, signature_of

_FAILING = ("step.failed", "step.stopping", "step.retrying")


@dataclass(frozen=True, slots=True)
class Edit:
    """What the chosen step is to give, in place of running."""

    output: Json
    route: str | None = None


class Fork(Playback):
    def __init__(
        self, recording: Recording, plan: Plan, setup: RunSetup, tools: Mapping[str, ToolInfo], step: int | None
    ) -> None:
        """With no `step`, it goes on from wherever the run failed or stopped."""
        super().__init__(recording, plan, setup, tools)
        if step is not None and step not in recording.by_step:
            raise StepError("invalid-step", f"This run has no step {step}. Give the seq of a step.started event.")
        self._chosen = recording.by_step.get(step or 0)
        self._around_chosen = set(self._chosen.outwards()) if self._chosen else set()
        self._causes = self._failures_with_no_failed_part()
        self._signals_to_skip = self._signals_taken_by_chosen()

    def journal(self, now: str, edit: Edit | None) -> list[Event]:
        self.start()
        for times in self.rounds():
            self._settle(*times)
        self._settle(self.recording.events[-1]["at"], self.recording.events[-1]["at"])
        self.engine.now = now
        origin = {"run": self.engine.setup.run_id, "fromStep": self._chosen and self._chosen.started["seq"]}
        self.record({"type": "run.forked", **origin})
        if edit:
            self._apply(edit)
        return self.played.events

    def is_held(self, visit: Visit) -> bool:
        return self._chosen is not None and visit.address == self._chosen.address

    def as_delivered(self, event: Event) -> Event | None:
        if event["type"] == "signal.received" and self._signals_to_skip.get(event["name"]):
            return None if self._signals_to_skip[event["name"]].pop(0) else event
        return None if event["type"] == "run.stopping" else event | {"inherited": True}

    def allows(self, visit: Visit, event: Event) -> bool:
        twin = self.twin_of(visit)
        if event["type"] in _FAILING:
            return twin is not None and self._stands(twin, self._failure_at(visit, twin))
        if event["type"] not in ("call.started", "request.opened"):
            return True
        recorded = self.recorded_for(visit, event)
        if not (twin and recorded) or differing(
            recorded.signature, signature_of(self.engine.plan, self.engine.state, event)
        ):
            return False
        return self._stands(twin, recorded.opened["seq"])

    def _settle(self, until: str, seen_until: str) -> None:
        self.think()
        while self.clock.ring_next(until, seen_until):
            self.think()

    def _failure_at(self, visit: Visit, twin: Visit) -> int | None:
        """The seq of the recorded failure that this one repeats."""
        position = sum(event["type"] in _FAILING for event in visit.decided)
        failures = [event["seq"] for event in twin.decided if event["type"] in _FAILING]
        return int(failures[position]) if position < len(failures) else None

    def _stands(self, twin: Visit, seq: int | None) -> bool:
        """All of a step that ran its course is inherited. Of any other, what led up to its last good result."""
        if seq is None:
            return False
        if twin.ending and self._ran_its_course(twin):
            return True
        results = [call for call in twin.calls if call.has_result]
        # A step that failed over a result that it was given must ask for that again, unless it was a write.
        if (
            twin in self._causes
            and results
            and results[-1] is twin.calls[-1]
            and results[-1].opened["effect"] == "read"
        ):
            results.pop()
        return bool(results) and seq <= results[-1].opened["seq"]

    def _ran_its_course(self, twin: Visit) -> bool:
        """It finished, or its failure was dealt with: by an error route, or by a map that goes on without the item."""
        if twin in self._around_chosen or (twin.ending or {}).get("type") == "step.cancelled":
            return False
        for outer in twin.outwards():
            ending = outer.ending or {"type": "step.finished"}
            if ending["type"] == "step.finished" or ("route" in ending and outer not in self._around_chosen):
                return True
        return False

    def _failures_with_no_failed_part(self) -> set[Visit]:
        failed = {each for each in self.recording.visits.values() if (each.ending or {}).get("type") == "step.failed"}
        return failed - {each.parent for each in failed}

    def _signals_taken_by_chosen(self) -> dict[str, list[bool]]:
        """For each name, whether each signal in turn went to the chosen step, which is to wait for a new one."""
        taken: dict[str, list[bool]] = {}
        for event in self.recording.events if self._chosen else ():
            if event["type"] == "signal.consumed":
                taken.setdefault(event["name"], []).append(self.recording.by_step[event["step"]] is self._chosen)
        return taken

    def _apply(self, edit: Edit) -> None:
        if self._chosen is None:
            raise StepError("invalid-step", "An edited output needs the step that it is for. Give `step`.")
        visit = self.played.visits.get(self._chosen.address)
        step = self.engine.state.steps.get(visit.started["seq"]) if visit else None
        if step is None:
            cause = "since something before it has changed"
            raise StepError("invalid-step", f'The fork does not get as far as "{self._chosen.node}", {cause}.')
        route = self._route_for(step.scope, self._chosen, edit)
        self.engine.setup = replace(
            self.engine.setup, stand_in=lambda *_: Finished(edit.output, route, {"edited": True})
        )
        step.error = None  # Its input is not needed, so a fault in that does not matter.
        event, _ = self.engine.decide(step)
        if not event or event["type"] != "step.finished":
            cause = event["error"]["message"] if event and "error" in event else "Its branch is being wound up."
            raise StepError("invalid-output", f'"{step.node}" cannot give this output. {cause}')
        self.record(event)

    def _route_for(self, scope: int, chosen: Visit, edit: Edit) -> str:
        program = self.engine.plan.programs[self.engine.state.scopes[scope].workflow]
        node = program.nodes[chosen.node]
        if "parent" in chosen.started or not node.own_routes().main:
            raise StepError(
                "invalid-step", "An end's output, and an agent's own call, cannot be edited. Pick another step."
            )
        connected = (route for route in program.edges[node.id] if route and not node.routes.is_optional(route))
        routes = list(dict.fromkeys([*connected, *node.own_routes().main]))
        if edit.route is not None and edit.route not in routes:
            raise StepError(
                "invalid-step", f'"{node.id}" has no route "{edit.route}". {choose_from(edit.route, routes)}'
            )
        # A condition's output is its route, so the two must not disagree.
        implied = as_text(edit.output) if isinstance(node, Condition | Switch) else (chosen.ending or {}).get("route")
        return edit.route or (implied if implied in routes else routes[0])
