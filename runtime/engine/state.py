"""What folding a journal gives: the live scopes and steps of a run, as plain data."""

import heapq
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from runtime.engine.conversation import Conversation, no_usage
from runtime.engine.store import Past, Store
from runtime.language.data import Json, JsonObject

Event = JsonObject
JOURNAL_FORMAT = 1
ENDINGS: dict[str, Literal["completed", "failed", "cancelled"]] = {
    "run.completed": "completed",
    "run.failed": "failed",
    "run.cancelled": "cancelled",
}
STEP_ENDINGS = ("step.finished", "step.failed", "step.cancelled")
ROOT = 1
"""Scopes and steps are named by the seq of the event that opened them, and `run.started` is the first."""


@dataclass(slots=True)
class Arrival:
    node: str
    source: str | None
    past: Past


@dataclass(slots=True)
class Held:
    """What has arrived at a join that has not fired yet."""

    outputs: JsonObject
    past: Past


@dataclass(slots=True)
class Call:
    seq: int
    effect: str
    status: Literal["sent", "finished", "failed", "in-doubt"] = "sent"
    result: Json = None
    error: Json = None


@dataclass(slots=True)
class Request:
    seq: int
    asked: JsonObject
    answer: JsonObject | None = None
    closed: str | None = None

    @property
    def is_open(self) -> bool:
        return self.answer is None and self.closed is None


@dataclass(slots=True)
class Wait:
    due: str | None
    signal: str | None = None
    received: JsonObject | None = None


@dataclass(slots=True)
class ScopeResult:
    output: Json = None
    outcome: str | None = None
    error: Json = None
    locals: JsonObject = field(default_factory=dict)
    writes: list[JsonObject] = field(default_factory=list)


@dataclass(slots=True)
class Meter:
    """What a workflow, children included, has used of its budget."""

    steps: int = 0
    usage: JsonObject = field(default_factory=no_usage)
    granted_at: JsonObject = field(default_factory=no_usage)
    """The usage when a person last allowed another budget's worth."""
    asker: int | None = None
    refused: bool = False


@dataclass(slots=True)
class Step:
    id: int
    scope: int
    node: str
    source: str | None
    past: Past
    began: str
    input: Json = None
    has_input: bool = True
    visit: int = 0
    timeout: float | None = None
    parent: int | None = None
    """The agent step whose call this is; `index` is then the call's position."""
    index: int = 0
    attempt: int = 1
    retry_due: str | None = None
    error: Json = None
    """Set while the attempt waits for its children to wind up before failing."""
    halted: bool = False
    call: Call | None = None
    authorized: JsonObject | None = None
    """The tool and arguments that consent covered, which later attempts send again."""
    resends: int = 0
    request: Request | None = None
    wait: Wait | None = None
    conversation: Conversation | None = None
    children: set[int] = field(default_factory=set)
    opened: int = 0
    results: dict[int, ScopeResult] = field(default_factory=dict)
    gathered: int = 0
    """The size of what a map's items have given and written."""
    base: Store | None = None
    """The state at a map's start, until its items' writes are merged."""
    stalled_scopes: list["Scope"] = field(default_factory=list)
    stalled_steps: list["Step"] = field(default_factory=list)


@dataclass(slots=True)
class Scope:
    id: int
    workflow: str | None
    """The child workflow that this scope belongs to; None for the run's own."""
    container: str | None
    frame: int
    """The scope of that workflow's top level, which holds `input` and `meter`."""
    store_at: int
    parent: int | None = None
    index: int = 0
    input: Json = None
    meter: Meter | None = None
    store: Store | None = None
    locals: JsonObject = field(default_factory=dict)
    nodes: JsonObject = field(default_factory=dict)
    arrivals: deque[Arrival] = field(default_factory=deque)
    held: dict[str, Held] = field(default_factory=dict)
    steps: set[int] = field(default_factory=set)
    handed_out: dict[int, Conversation] = field(default_factory=dict)
    past: Past = field(default_factory=dict)
    end: JsonObject | None = None
    halt: Literal["failed", "stopped", "cancelled"] | None = None
    error: Json = None
    stalled_steps: list[Step] = field(default_factory=list)
    """Failed and cancelled steps, kept so that a retry further out resumes them."""


@dataclass(slots=True)
class RunState:
    seq: int = 0
    started_at: str = ""
    trigger: Json = None
    context: JsonObject = field(default_factory=dict)
    cancelled: bool = False
    scopes: dict[int, Scope] = field(default_factory=dict)
    steps: dict[int, Step] = field(default_factory=dict)
    visits: dict[str, int] = field(default_factory=dict)
    tickets: dict[int, JsonObject] = field(default_factory=dict)
    signals: dict[str, deque[Json]] = field(default_factory=dict)
    signal_ids: set[str] = field(default_factory=set)
    listeners: dict[str, list[int]] = field(default_factory=dict)
    agenda: list[int] = field(default_factory=list)
    """A heap of what may be able to move. Oldest goes first, so resuming a run does not change the order."""
    on_agenda: set[int] = field(default_factory=set)

    def touch(self, step_or_scope: int) -> None:
        if step_or_scope not in self.on_agenda:
            self.on_agenda.add(step_or_scope)
            heapq.heappush(self.agenda, step_or_scope)

    def touch_all(self) -> None:
        for each in (*self.scopes, *self.steps):
            self.touch(each)

    def take_from_agenda(self) -> int:
        oldest = heapq.heappop(self.agenda)
        self.on_agenda.remove(oldest)
        return oldest

    def store_of(self, scope: Scope) -> Store:
        store = self.scopes[scope.store_at].store
        assert store
        return store

    def enclosing(self, scope: Scope) -> Scope | None:
        return None if scope.parent is None else self.scopes[self.steps[scope.parent].scope]

    def meters(self, scope: Scope | None) -> Iterator[tuple[Scope, Meter]]:
        """Of this scope's workflow, then of each workflow that called it."""
        while scope:
            frame = self.scopes[scope.frame]
            assert frame.meter
            yield frame, frame.meter
            scope = self.enclosing(frame)

    @property
    def usage(self) -> JsonObject:
        return next(self.meters(self.scopes[ROOT]))[1].usage
