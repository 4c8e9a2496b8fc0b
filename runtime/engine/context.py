"""What a node sees and can do while one of its steps runs.

Anything that takes time raises `Pause`. The node is run again once there is news, and the same call then returns
what the journal recorded.
"""

from collections import ChainMap
from collections.abc import Callable
from typing import TYPE_CHECKING, NoReturn

from runtime.engine.jobs import Expiry, Job
from runtime.engine.state import Event, Scope, ScopeResult, Step
from runtime.errors import StepError
from runtime.language.data import Json, JsonObject
from runtime.language.schemas import schema_for
from runtime.language.values import as_text
from runtime.times import later, parse_duration

if TYPE_CHECKING:
    from runtime.engine.engine import Engine

DEEPEST_CHILD = 32


class Pause(Exception):
    """The step has an event to record, or nothing to do until there is news."""

    def __init__(self, event: Event | None = None, job: Job | None = None) -> None:
        self.event = event
        self.job = job


class StepContext:
    __slots__ = ("engine", "input", "now", "program", "record", "scope", "state")

    def __init__(self, engine: "Engine", record: Step, scope: Scope) -> None:
        self.engine = engine
        self.state = engine.state
        self.now = engine.now
        self.record = record
        self.scope = scope
        self.program = engine.plan.programs[scope.workflow]
        self.input = record.input

    def evaluate(self, value: Json, /, **extra: Json) -> Json:
        if value is None:
            return None
        state, scope = self.state, self.scope
        names = {
            "input": state.scopes[scope.frame].input,
            "state": state.store_of(scope).values,
            "nodes": scope.nodes if scope.container is None else self._visible_nodes(),
            "run": {"id": self.engine.setup.run_id, "startedAt": state.started_at, "trigger": state.trigger},
            "context": state.context,
            "@now": self.now,
            **scope.locals,
            **extra,
        }
        return self.program.compiled(value)(names)

    def _visible_nodes(self) -> ChainMap[str, Json]:
        scopes = [self.scope]
        while scopes[-1].container is not None and (outer := self.state.enclosing(scopes[-1])):
            scopes.append(outer)
        return ChainMap(*(scope.nodes for scope in scopes))

    def holds(self, condition: Json, /, **extra: Json) -> bool:
        result = self.evaluate(condition, **extra)
        if not isinstance(result, bool):
            raise StepError(
                "expression",
                f"A condition must give true or false, not {as_text(result)!r:.80}. Compare it to something.",
            )
        return result

    def seconds(self, duration: Json) -> float:
        try:
            return parse_duration(self.evaluate(duration))
        except ValueError as error:
            raise StepError("invalid-input", str(error)) from None

    def require(self, schema: JsonObject | None, value: Json, code: str, what: str) -> None:
        if schema is not None and (mistake := schema_for(schema).error(value)):
            raise StepError(code, f"{what} is not valid: {mistake}")

    def is_connected(self, route: str) -> bool:
        return self.record.parent is None and bool(self.program.targets(self.program.nodes[self.record.node], route))

    def bound_name(self, tool: str) -> str:
        toolset, _, name = tool.partition("/")
        return f"{self.engine.setup.bindings.get(toolset, toolset)}/{name}"

    @property
    def idempotency_key(self) -> str:
        return f"{self.engine.setup.run_id}-{self.record.id}"

    def deadline(self) -> str | None:
        return None if self.record.timeout is None else later(self.now, self.record.timeout)

    def event(self, kind: str, /, **facts: Json) -> Event:
        return {"type": kind, "node": self.record.node, "step": self.record.id, **facts}

    def emit(self, kind: str, /, **facts: Json) -> NoReturn:
        raise Pause(self.event(kind, **facts))

    def is_due(self, due: str | None) -> bool:
        """If it is not, the step is woken when it is."""
        if due is None:
            return False
        if due > self.now:
            self.engine.alarms.set(self.record.id, due)
        return due <= self.now

    def keep_to_timeout(self) -> None:
        timeout = self.record.timeout
        if timeout is not None and self.is_due(later(self.record.began, timeout)):
            raise StepError("timeout", f"The step took longer than its timeout of {timeout:g}s.")

    @property
    def has_called(self) -> bool:
        return self.record.call is not None

    def send(self, job: Job) -> NoReturn:
        raise Pause(self.event("call.started", kind=job.kind, effect=job.effect) | job.facts(), job)

    def result(self) -> Json:
        call = self.record.call
        assert call
        if call.status == "sent":
            raise Pause
        if call.status != "finished":
            raise StepError(**call.error)
        return call.result

    def ask(self, request: Callable[[], JsonObject]) -> JsonObject | None:
        """A person's answer, or None if the request timed out."""
        opened = self.record.request
        if opened is None:
            self.emit("request.opened", request=request())
        if not opened.is_open:
            return opened.answer
        if self.is_due(opened.asked.get("due")):
            self.engine.need(Expiry(self.record.id, opened.seq))
        raise Pause

    @property
    def asked(self) -> JsonObject:
        assert self.record.request
        return self.record.request.asked

    @property
    def answer(self) -> JsonObject:
        assert self.record.request
        return self.record.request.answer or {}

    def sleep(self, due: Callable[[], str]) -> None:
        if self.record.wait is None:
            self.emit("timer.set", due=due())
        if not self.is_due(self.record.wait.due):
            raise Pause

    @property
    def is_listening(self) -> bool:
        return self.record.wait is not None

    def receive(self, name: str) -> JsonObject | None:
        """`{payload}` of the next signal of that name, or None if the wait timed out."""
        wait = self.record.wait
        if wait is None:
            self.emit("signal.awaited", name=name, due=self.deadline())
        if wait.received:
            return wait.received
        if self.state.signals.get(name) and self.state.listeners[name][0] == self.record.id:
            self.emit("signal.consumed", name=name)
        if self.is_due(wait.due):
            return None
        raise Pause

    def open_scope(self, **facts: Json) -> NoReturn:
        self.emit("scope.opened", scope=self.state.seq + 1, **facts)

    def await_children(self) -> None:
        if self.record.children:
            raise Pause

    def last_scope(self) -> ScopeResult | None:
        """The result of the scope that this step opened last. Its failure is the step's."""
        self.await_children()
        last = self.record.results.get(self.record.opened - 1)
        if last and last.error:
            raise StepError(**last.error)
        return last

    def run_child(self, name: str, given: Json, authorized: JsonObject | None = None) -> ScopeResult:
        if finished := self.last_scope():
            return finished
        if name not in self.engine.plan.programs:
            raise StepError(
                "unknown-workflow", f'There is no workflow "{name}". Publish it, or put it beside this file.'
            )
        if len(list(self.state.meters(self.scope))) > DEEPEST_CHILD:
            raise StepError("too-deep", f'Workflows call each other over {DEEPEST_CHILD} deep at "{name}". Use a loop.')
        consent = {key: value for key, value in (authorized or {}).items() if key in ("tool", "ticket")}
        self.open_scope(workflow=name, input=self.engine.plan.programs[name].accept_input(given), **consent)

    def refuse_conflict(self, key: str, *, written_twice: bool = False) -> None:
        if self.program.reducers[key] == "replace" and (
            written_twice or self.state.store_of(self.scope).is_stale(key, self.record.past)
        ):
            raise StepError(
                "state-conflict",
                f'Parallel branches both write "{key}", so one would be lost. '
                "Give the key a reducer such as append, or write it after they have joined.",
            )

    def merge_item_writes(self, **facts: Json) -> None:
        if self.record.base is None:
            return
        written: set[str] = set()
        for result in self.record.results.values():
            keys = {key for writes in result.writes for key in writes}
            for key in sorted(keys):
                self.refuse_conflict(key, written_twice=key in written)
            written |= keys
        self.emit("items.merged", **facts)
