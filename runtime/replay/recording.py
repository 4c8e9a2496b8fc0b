"""A journal, indexed by where each step stands in the workflow, so that it can be matched on another version."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from runtime.engine.fold import apply
from runtime.engine.fold.waits import LOST
from runtime.engine.plan import Plan
from runtime.engine.state import ROOT, STEP_ENDINGS, Event, RunState
from runtime.language.data import JsonObject
from runtime.language.document import ToolPermission
from runtime.replay.signatures import signature_of

Address = tuple[str | int, ...]
"""A scope's address, a node, and which of its visits there. A scope's is its step's, and which item or pass."""

_TO_THE_RUN = ("signal.received", "run.stopping", "run.forked")


@dataclass(slots=True, eq=False)
class Exchange:
    """A call or a request, and what came back."""

    opened: Event
    signature: JsonObject
    replies: list[Event] = field(default_factory=list)

    @property
    def has_result(self) -> bool:
        return bool(self.replies) and self.replies[-1]["type"] == "call.finished"


@dataclass(slots=True, eq=False)
class Visit:
    address: Address
    started: Event
    parent: "Visit | None"
    workflow: str | None
    calls: list[Exchange] = field(default_factory=list)
    requests: list[Exchange] = field(default_factory=list)
    decided: list[Event] = field(default_factory=list)
    """What the engine itself recorded for it after its start."""
    ending: Event | None = None

    @property
    def node(self) -> str:
        return str(self.started["node"])

    def exchanges_like(self, event: Event) -> list[Exchange]:
        return self.calls if event["type"].startswith("call.") else self.requests

    def outwards(self) -> Iterator["Visit"]:
        visit: Visit | None = self
        while visit:
            yield visit
            visit = visit.parent


@dataclass(frozen=True, slots=True)
class News:
    """Something that came from outside."""

    event: Event
    visit: Visit | None
    exchange: Exchange | None
    after: Event
    """The last event that the engine had decided by then."""


class Recording:
    def __init__(self, plan: Plan, state: RunState | None = None) -> None:
        self.plan = plan
        self.state = state or RunState()
        self.events: list[Event] = []
        self.visits: dict[Address, Visit] = {}
        self.by_step: dict[int, Visit] = {}
        self.news: list[News] = []
        self._scopes: dict[int, tuple[Address, Visit | None]] = {ROOT: ((), None)}
        self._closings: dict[Address, list[Event]] = {}
        self._counts = Counter[Address]()
        self._last_decided: Event = {}

    @classmethod
    def of(cls, plan: Plan, events: Iterable[Event]) -> "Recording":
        recording = cls(plan)
        for event in events:
            recording.fold(event)
        return recording

    def fold(self, event: Event) -> None:
        if event["type"] == "run.resumed":
            self._lose_calls(event)
        apply(self.plan, self.state, event)
        self.note(event)

    def next_address(self, scope: int, node: str) -> Address:
        place = (*self._scopes[scope][0], node)
        return (*place, self._counts[place])

    def decision_after(self, played: Visit) -> Event | None:
        """This one's event for what would be the next decision on that step of another."""
        twin, position = self.visits.get(played.address), len(played.decided)
        return twin.decided[position] if twin and position < len(twin.decided) else None

    def permission_of(self, visit: Visit) -> ToolPermission | None:
        """For the tool that the step's input names."""
        given, permissions = visit.started.get("input"), self.plan.programs[visit.workflow].workflow.permissions
        name = given.get("tool") if isinstance(given, dict) else None
        return permissions.find_tool(name) if isinstance(name, str) else None

    def closing_like(self, other: "Recording", scope: int) -> Event | None:
        """This one's event for what would be the next closing of that scope of the other. A retry reopens a scope."""
        address = other._scopes[scope][0]
        later = self._closings.get(address, [])[len(other._closings.get(address, ())) :]
        return later[0] if later else None

    def note(self, event: Event) -> None:
        """After the event has been folded."""
        self.events.append(event)
        kind, visit = event["type"], self.by_step.get(event.get("step", 0))
        if kind in _TO_THE_RUN:
            self.news.append(News(event, None, None, self._last_decided))
        elif visit and (
            kind in ("call.finished", "call.failed", "request.answered") or event.get("reason") == "timeout"
        ):
            self._reply(visit, event)
        elif visit and kind == "call.dropped":
            visit.decided.remove(visit.calls.pop().opened)
        elif kind == "run.started" or not kind.startswith("run."):
            self._last_decided = event
            self._decision(visit, event)

    def _reply(self, visit: Visit, event: Event) -> None:
        exchange = visit.exchanges_like(event)[-1]
        exchange.replies.append(event)
        self.news.append(News(event, visit, exchange, self._last_decided))

    def _decision(self, visit: Visit | None, event: Event) -> None:
        kind = event["type"]
        if kind == "step.started":
            self._start(event)
        elif kind == "scope.closed":
            self._closings.setdefault(self._scopes[event["scope"]][0], []).append(event)
        if visit is None or kind == "scope.closed":
            return
        visit.decided.append(event)
        visit.ending = event if kind in STEP_ENDINGS else None
        if kind == "scope.opened":
            self._scopes[event["scope"]] = ((*visit.address, self.state.scopes[event["scope"]].index), visit)
        elif kind in ("call.started", "request.opened"):
            visit.exchanges_like(event).append(Exchange(event, signature_of(self.plan, self.state, event)))

    def _start(self, event: Event) -> None:
        scope_address, parent = self._scopes[event["scope"]]
        if "parent" in event:
            parent = self.by_step[event["parent"]]
            parent.decided.append(event)
        place = (*parent.address, "@call") if parent and "parent" in event else (*scope_address, event["node"])
        visit = Visit((*place, self._counts[place]), event, parent, self.state.scopes[event["scope"]].workflow)
        self._counts[place] += 1
        self.visits[visit.address] = self.by_step[event["seq"]] = visit

    def _lose_calls(self, resumed: Event) -> None:
        """A crash is not played again: a lost read never happened, and a lost write failed in doubt."""
        for step in self.state.steps.values():
            visit = self.by_step[step.id]
            if step.call and step.call.status == "sent" and step.call.effect == "read":
                visit.decided.remove(visit.calls.pop().opened)
            elif step.call and step.call.status == "sent":
                self._reply(visit, resumed | {"type": "call.failed", "error": LOST, "inDoubt": True})
