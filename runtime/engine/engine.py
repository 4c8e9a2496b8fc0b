"""Decides a run's next events from its folded state. No I/O: the driver stores and sends what it leaves."""

import time
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field

from runtime.engine.alarms import Alarms
from runtime.engine.attempts import next_in_step
from runtime.engine.context import Pause, StepContext
from runtime.engine.fold import apply
from runtime.engine.jobs import Errand, Expiry, Job, Lookup
from runtime.engine.plan import Plan
from runtime.engine.scheduling import conclusion, next_in_scope
from runtime.engine.state import JOURNAL_FORMAT, ROOT, Event, RunState, Step
from runtime.errors import CallError
from runtime.language.data import Json, JsonObject
from runtime.nodes.base import Finished, Node
from runtime.ports import ToolInfo
from runtime.times import moment

StandIn = Callable[[StepContext, Node], Finished | None]
Confirm = Callable[[StepContext, JsonObject], list[JsonObject] | None]
"""Given a call: None, or else it needs consent whatever its policy, and these earlier writes are shown with it."""


@dataclass(frozen=True, slots=True)
class RunSetup:
    run_id: str
    input: Json = None
    """Already accepted by `Program.accept_input`."""
    context: JsonObject = field(default_factory=dict)
    trigger: str = "manual"
    bindings: Mapping[str, str] = field(default_factory=dict)
    stand_in: StandIn | None = None
    confirm: Confirm | None = None
    mocked: Collection[str] = ()
    """Node ids and tools whose calls go to the courier even if they name a workflow."""


class Engine:
    def __init__(self, plan: Plan, state: RunState, setup: RunSetup, clock: Callable[[], float] = time.time) -> None:
        self.plan = plan
        self.state = state
        self.setup = setup
        self.clock = clock
        self.now = ""
        self._ticked = 0.0
        self.alarms = Alarms()
        self.uncommitted: list[Event] = []
        self.unsent: list[Errand] = []
        self.needs: list[Lookup | Expiry] = []
        self.known_tools: dict[str, ToolInfo | None] = {}
        self.failed_lookups: dict[int, dict[str, CallError]] = {}

    def begin(self) -> None:
        """Every owner appends first, which fences out the one before."""
        self.tick()
        if self.state.seq:
            self.record({"type": "run.resumed"})
        else:
            facts = {"input": self.setup.input, "context": self.setup.context, "trigger": self.setup.trigger}
            self.record({"type": "run.started", "format": JOURNAL_FORMAT} | facts)

    def tick(self) -> None:
        if abs((now := self.clock()) - self._ticked) >= 0.0005 or not self.now:
            self._ticked, self.now = now, moment(now)

    def stamp(self, event: Event) -> Event:
        return {"seq": self.state.seq + 1, "at": self.now, "node": None, **event}

    def record(self, event: Event) -> None:
        event = self.stamp(event)
        apply(self.plan, self.state, event)
        self.uncommitted.append(event)

    def record_for(self, step: Step, kind: str, /, **facts: Json) -> None:
        self.record({"type": kind, "node": step.node, "step": step.id, **facts})

    def need(self, need: Lookup | Expiry) -> None:
        self.needs.append(need)

    def think(self, seconds: float) -> None:
        """Moves whatever can move, for at most about that long."""
        state, stop_at = self.state, time.monotonic() + seconds
        self.tick()
        for due in self.alarms.take_due(self.now):
            state.touch(due)
        while state.agenda:
            oldest = state.take_from_agenda()
            if step := state.steps.get(oldest):
                self._move_step(step)
            elif (scope := state.scopes.get(oldest)) and (event := next_in_scope(self, scope)):
                self.record(event)
            if time.monotonic() > stop_at:
                break
            self.tick()

    def decide(self, step: Step) -> tuple[Event | None, Job | None]:
        """The step's next event, which is not recorded yet, and the job that goes with it."""
        self.alarms.clear(step.id)
        scope = self.state.scopes[step.scope]
        try:
            return next_in_step(StepContext(self, step, scope), self.plan.node_of(step, scope)), None
        except Pause as pause:
            return pause.event, pause.job

    def _move_step(self, step: Step) -> None:
        event, job = self.decide(step)
        if event is None:
            return
        self.alarms.clear(step.id)
        self.failed_lookups.pop(step.id, None)
        self.record(event)
        if job:
            seconds = job.default_seconds if step.timeout is None else step.timeout
            self.unsent.append(Errand(job, step.id, step.node, self.state.seq, seconds, step.parent is not None))

    def drop_unsent(self, *, only_halted: bool) -> None:
        """Takes back calls that were decided but have not left."""
        unsent, self.unsent = self.unsent, []
        for errand in unsent:
            step = self.state.steps[errand.step]
            if step.halted or not only_halted:
                self.record_for(step, "call.dropped")
            else:
                self.unsent.append(errand)

    def ending(self) -> Event | None:
        """The run's last event, once nothing is live."""
        root = self.state.scopes[ROOT]
        if root.steps or self.state.agenda:
            return None
        ending = conclusion(self, root)
        if self.state.cancelled:
            return {"type": "run.cancelled"}
        if "error" in ending:
            return {"type": "run.failed"} | ending
        return {"type": "run.completed", "output": root.end and root.end["output"]} | ending
