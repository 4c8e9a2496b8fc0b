"""Playing one test case on virtual time, and comparing the run with what was expected."""

import json
from collections import Counter, defaultdict, deque
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from runtime.engine.engine import RunSetup
from runtime.engine.plan import Plan
from runtime.engine.state import ROOT, Event
from runtime.errors import StepError
from runtime.language.data import Json, JsonObject, same_json
from runtime.ports import Outside
from runtime.testing.cases import Answer, Case, Expectation
from runtime.testing.clock import VirtualClock
from runtime.testing.memory import MemoryJournal, MemoryRun
from runtime.testing.mocks import MockCourier

Answers = dict[str, deque[Answer | None]]


@dataclass
class Played:
    """A run as far as it got."""

    status: str
    outcome: str | None = None
    output: Json = None
    error: JsonObject | None = None
    events: list[Event] = field(default_factory=list)

    def inputs(self, node: str) -> list[Json]:
        """Of each step of that node. A child's node counts only if the workflow itself ran none of that id."""
        own, in_children = ([each.get("input") for each in side if each["node"] == node] for side in self._starts)
        return own or in_children

    def visits(self, node: str) -> int:
        return len(self.inputs(node))

    def routes(self) -> dict[str, list[str]]:
        """For each of the workflow's own nodes that started, the routes that it took."""
        own = {each["step"]: each["node"] for each in self._starts[0]}
        taken: dict[str, set[str]] = {node: set() for node in own.values()}
        for event in self.events:
            if event["type"] in ("step.finished", "step.failed") and event["step"] in own and event.get("route"):
                taken[event["node"]].add(event["route"])
        return {node: sorted(routes) for node, routes in taken.items()}

    @cached_property
    def _starts(self) -> tuple[list[Event], list[Event]]:
        """The workflow's own, and its children's."""
        own_scopes = {ROOT}
        step_scopes: dict[int, int] = {}
        own: list[Event] = []
        in_children: list[Event] = []
        for event in self.events:
            if event["type"] == "scope.opened" and "workflow" not in event and step_scopes[event["step"]] in own_scopes:
                own_scopes.add(event["scope"])
            elif event["type"] == "step.started":
                step_scopes[event["step"]] = event["scope"]
                if "parent" not in event:
                    (own if event["scope"] in own_scopes else in_children).append(event)
        return own, in_children


class Stage:
    """A case that is ready to play. Mocks and answers can still be added while it does."""

    def __init__(self, plan: Plan, case: Case, outside: Outside | None) -> None:
        self._plan, self._case = plan, case
        self.courier = MockCourier(case.mocks, outside)
        self.answers: Answers = defaultdict(deque, {node: deque(each) for node, each in case.answers.items()})

    async def play(self, journal: MemoryJournal | None = None) -> Played:
        """Raises `InvalidAnswer` if the case answers a request in a way that the inbox would refuse."""
        case = self._case
        try:
            given = self._plan.root.accept_input(case.input)
        except StepError as error:
            return Played("failed", error=dict(error.as_json()))
        clock = VirtualClock(case.now) if case.now else VirtualClock()
        setup = RunSetup("test", given, case.context, "test", stand_in=self.courier.stand_in, mocked=case.mocks)
        run = MemoryRun(self._plan, setup, self.courier, clock=clock, journal=journal)
        for signal in case.signals:
            run.signal(signal.name, signal.payload, None if signal.signal_id is None else str(signal.signal_id))
        await play_on(run, clock, self.answers, case.expect.visits if case.stays_waiting else None)
        ended = run.as_json()
        return Played(run.status, ended["outcome"], ended["output"], ended["error"], run.events)


async def play(plan: Plan, case: Case, outside: Outside | None = None) -> Played:
    return await Stage(plan, case, outside).play()


async def play_on(run: MemoryRun, clock: VirtualClock, answers: Answers, enough: dict[str, int] | None = None) -> None:
    """People answer at once. Only when nobody has more to say does time move on, and not after `enough` visits."""
    passed_over: set[int] = set()
    await run.drive()
    while run.status == "waiting":
        if not _answer_requests(run, answers, passed_over):
            if run.wake_at is None or (enough is not None and Counter(run.engine.state.visits) >= Counter(enough)):
                return
            clock.move_to(run.wake_at)
        await run.drive()


def _answer_requests(run: MemoryRun, answers: Answers, passed_over: set[int]) -> bool:
    for request in run.requests:
        while request.seq in run.journal.requests and request.seq not in passed_over and answers.get(request.node):
            if (answer := answers[request.node].popleft()) is None:
                passed_over.add(request.seq)
            else:
                someone = f"tester-{len(request.approvals) + 1}" if request.approvals else "tester"
                run.answer(request, answer.model_dump(), answer.by or someone)
    return bool(run.journal.mailbox)


def differences(expect: Expectation, played: Played) -> Iterator[str]:
    found = {"status": played.status, "outcome": played.outcome, "output": played.output}
    found["error"] = played.error and played.error["code"]
    pairs = [(key, getattr(expect, key), found[key]) for key in found if key in expect.model_fields_set]
    pairs += [(f'visits of "{node}"', count, played.visits(node)) for node, count in expect.visits.items()]
    pairs += [(f'inputs of "{node}"', inputs, played.inputs(node)) for node, inputs in expect.inputs.items()]
    for what, expected, actual in pairs:
        if not same_json(expected, actual):
            yield f"{what}: expected {_shown(expected)}, got {_shown(actual)}"


def _shown(value: Json) -> str:
    return json.dumps(value, ensure_ascii=False)[:1000]
