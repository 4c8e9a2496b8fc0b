"""Runs the real engine against a recording. A subclass says which of the engine's decisions may stand."""

import heapq
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import groupby
from math import inf

from runtime.engine.context import StepContext
from runtime.engine.engine import Engine, RunSetup
from runtime.engine.jobs import Expiry, Lookup
from runtime.engine.plan import Plan
from runtime.engine.scheduling import next_in_scope
from runtime.engine.state import Event, RunState, Scope, Step
from runtime.language.data import JsonObject
from runtime.nodes.base import Finished, Node
from runtime.ports import ToolInfo
from runtime.replay.clock import RecordedClock
from runtime.replay.recording import Exchange, News, Recording, Visit
from runtime.replay.tools import as_recorded, refusal_in, wanted_by

_STAMPS = ("seq", "at", "node", "step", "opened")


class Playback:
    def __init__(self, recording: Recording, plan: Plan, setup: RunSetup, tools: Mapping[str, ToolInfo]) -> None:
        """`setup` has the recorded run's id, so that expressions that use it give what they gave."""
        self.recording = recording
        self.engine = Engine(plan, RunState(), replace(setup, stand_in=self._stand_in, confirm=self._confirm))
        self.played = Recording(plan, self.engine.state)
        self.ran_away = False
        self._setup = setup
        self._forks_ahead = [news.event for news in recording.news if news.event["type"] == "run.forked"]
        self._tools = as_recorded(tools, recording)
        self.clock = RecordedClock(recording, self.played, self.engine.alarms)
        self._most_events = 10 * len(recording.events) + 10_000
        self._next_news: float = inf
        self._put_off: list[tuple[int, int]] = []
        """A heap of steps and scopes, each behind the recorded seq that it waits for."""
        self._arrived: defaultdict[Exchange, list[Event]] = defaultdict(list)

    def allows(self, visit: Visit, event: Event) -> bool:
        """If not, the step stays where it is."""
        raise NotImplementedError

    def is_held(self, visit: Visit) -> bool:
        return False

    def as_delivered(self, event: Event) -> Event | None:
        return event

    def twin_of(self, visit: Visit) -> Visit | None:
        return self.recording.visits.get(visit.address)

    def recorded_for(self, visit: Visit, event: Event) -> Exchange | None:
        """The exchange that stands where the one that `event` opens would."""
        twin, position = self.twin_of(visit), len(visit.exchanges_like(event))
        recorded = twin.exchanges_like(event) if twin else []
        return recorded[position] if position < len(recorded) else None

    def start(self) -> None:
        """Raises `StepError` if this version refuses the recorded input."""
        started = self.recording.events[0]
        self.engine.now = self.clock.now
        self._take_run_id()
        self.record(_unstamped(started) | {"input": self.engine.plan.root.accept_input(started["input"])})

    def rounds(self) -> Iterator[tuple[str, str]]:
        """Hands over the news in turn. Before each, yields the times up to which the caller thinks."""
        # What came in together is handed over together, since the engine then takes the oldest step first.
        for _, together in groupby(self.recording.news, lambda each: each.after["seq"]):
            news = list(together)
            self._go_up_to(news[0].event["seq"])
            yield news[0].event["at"], news[0].after["at"]
            self._hand_over(news)
        self._go_up_to(inf)

    def _go_up_to(self, next_news: float) -> None:
        self._next_news = next_news
        while self._put_off and self._put_off[0][0] < next_news:
            self.engine.state.touch(heapq.heappop(self._put_off)[1])

    def _hand_over(self, news: list[News]) -> None:
        for each in news:
            self.engine.now = self.clock.move_to(each.event["at"])
            if each.visit and each.exchange:
                self._arrived[each.exchange].append(each.event)
                if visit := self.played.visits.get(each.visit.address):
                    self._deliver(visit)
            elif event := self.as_delivered(_unstamped(each.event)):
                self.record(event)
            if each.event["type"] == "run.forked":
                self._forks_ahead.pop(0)
                self._take_run_id()

    def _take_run_id(self) -> None:
        """What a fork inherited was decided under the id of the run that it came from."""
        run_id = self._forks_ahead[0]["run"] if self._forks_ahead else self._setup.run_id
        self.engine.setup = replace(self.engine.setup, run_id=run_id)

    def think(self) -> None:
        state = self.engine.state
        while state.agenda and not self.ran_away:
            oldest = state.take_from_agenda()
            if step := state.steps.get(oldest):
                self._move_step(step)
            elif scope := state.scopes.get(oldest):
                self._move_scope(scope)

    def record(self, event: Event) -> None:
        self.engine.record(event)
        self.played.note(self.engine.uncommitted.pop())
        self.clock.move_to(self.engine.now)
        self.ran_away = len(self.played.events) > self._most_events

    def _move_scope(self, scope: Scope) -> None:
        address = self.played.next_address(scope.id, scope.arrivals[0].node) if scope.arrivals else ()
        twin = self.recording.visits.get(address)
        self.engine.now = twin.started["at"] if twin else self.clock.now
        if event := next_in_scope(self.engine, scope):
            if event["type"] == "step.started":
                twin = self.recording.visits.get(self.played.next_address(scope.id, event["node"]))
            recorded = twin.started if twin else self.recording.closing_like(self.played, scope.id)
            if not self._is_put_off(scope.id, event, recorded):
                self.record(event)

    def _is_put_off(self, mover: int, event: Event, recorded: Event | None) -> bool:
        """News can come while the engine is still busy. What it did only after that must come after it again."""
        if recorded is None:
            return False
        if self._forks_ahead and recorded["seq"] > self._forks_ahead[0]["seq"]:
            recorded = self._forks_ahead[0]  # The fork held it back, whatever it would have done.
        elif recorded["seq"] < self._next_news or any(event.get(key) != recorded.get(key) for key in ("type", "route")):
            return False
        heapq.heappush(self._put_off, (recorded["seq"], mover))
        return True

    def _move_step(self, step: Step) -> None:
        visit = self.played.by_step[step.id]
        if self.is_held(visit):
            return
        twin, recorded = self.twin_of(visit), self.recording.decision_after(visit)
        self.engine.now = self.clock.time_for(step, recorded["at"]) if recorded else self.clock.now
        if twin and recorded:
            self._restage(step, twin, recorded)
        event, _ = self.engine.decide(step)
        self.engine.failed_lookups.clear()
        needs, self.engine.needs = self.engine.needs, []
        for need in needs:
            self._meet(need, visit)
        if event and not self._is_put_off(step.id, event, recorded) and self.allows(visit, event):
            self.record(event)
            self._deliver(visit)

    def _restage(self, step: Step, twin: Visit, recorded: Event) -> None:
        """What bore on the recorded decision from outside, and left no event of its own."""
        if "edited" in recorded:
            step.error = None
        refusal = refusal_in(self.recording, twin, recorded)
        if refusal and wanted_by(self.recording, twin) == wanted_by(self.played, self.played.by_step[step.id]):
            context = StepContext(self.engine, step, self.engine.state.scopes[step.scope])
            names = (context.bound_name(each.tool) for each in context.program.workflow.permissions.tools)
            self.engine.failed_lookups[step.id] = dict.fromkeys(names, refusal)

    def _meet(self, need: Lookup | Expiry, visit: Visit) -> None:
        if isinstance(need, Lookup):
            self.engine.known_tools[need.tool] = self._tools.get(need.tool)
            self.engine.state.touch(need.step)
            return
        # With the recorded deadline, only the recording knows whether an answer came first.
        twin, opened = self.twin_of(visit), visit.requests[-1].opened
        if twin and twin.requests[len(visit.requests) - 1].opened["request"].get("due") != opened["request"]["due"]:
            self._reply(visit, {"type": "request.closed", "opened": need.request, "reason": "timeout"})

    def _deliver(self, visit: Visit) -> None:
        step, twin = self.engine.state.steps.get(visit.started["seq"]), self.twin_of(visit)
        if not (step and twin):
            return
        if step.call and step.call.status in ("sent", "in-doubt") and self._matches(visit.calls, twin.calls):
            for reply in self._arrived.pop(twin.calls[len(visit.calls) - 1], ()):
                self._reply(visit, _unstamped(reply))
        if step.request and step.request.is_open and self._matches(visit.requests, twin.requests):
            recorded, due = twin.requests[len(visit.requests) - 1], step.request.asked.get("due")
            for reply in self._arrived.pop(recorded, ()):
                if "answer" in reply or (due and due <= recorded.opened["request"]["due"]):
                    self._reply(visit, _unstamped(reply) | {"opened": step.request.seq})

    def _matches(self, played: list[Exchange], recorded: list[Exchange]) -> bool:
        return len(played) <= len(recorded) and played[-1].signature == recorded[len(played) - 1].signature

    def _reply(self, visit: Visit, event: Event) -> None:
        if delivered := self.as_delivered({"node": visit.node, "step": visit.started["seq"]} | event):
            self.record(delivered)

    def _stand_in(self, step: StepContext, node: Node) -> Finished | None:
        """An edit holds for good. A pin is part of the version, and may have changed or gone."""
        twin = self.twin_of(self.played.by_step[step.record.id])
        ending = (twin and twin.ending) or {}
        if "edited" in ending:
            return Finished(ending["output"], ending["route"], {"edited": True})
        pins = self._setup.stand_in
        return pins(step, node) if pins and not (twin and (twin.calls or twin.requests)) else None

    def _confirm(self, step: StepContext, call: JsonObject) -> list[JsonObject] | None:
        """Policies may have changed since, so consent is asked exactly where it was."""
        visit = self.played.by_step[step.record.id]
        if step.record.request:
            return [] if step.record.request.asked["kind"] == "consent" else None
        recorded = self.recorded_for(visit, {"type": "request.opened"})
        return (
            recorded.opened["request"].get("original", [])
            if recorded and recorded.signature["kind"] == "consent"
            else None
        )


def _unstamped(event: Event) -> Event:
    return {key: value for key, value in event.items() if key not in _STAMPS}
