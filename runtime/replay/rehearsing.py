"""Finding the order in which a test takes a run's replies. In a test each comes at once, so it is not the run's."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress

from runtime.engine.answers import InvalidAnswer
from runtime.engine.state import Event
from runtime.language.data import JsonObject
from runtime.ports import Outside
from runtime.replay.recording import Exchange, Recording, Visit
from runtime.testing.cases import Answer, Case, Mock
from runtime.testing.memory import MemoryJournal
from runtime.testing.playing import Stage


class Rehearsal:
    """Plays a case that has no mocks or answers yet, and gives each step its own recorded ones as it asks."""

    def __init__(self, recording: Recording, case: JsonObject, outside: Outside | None) -> None:
        self._recording, self._played = recording, Recording(recording.plan)
        self._stage = Stage(recording.plan, Case.model_validate(case), outside)
        self._mocks_left = {visit: list(_mocks(visit)) for visit in recording.visits.values()}
        self._requests_left = {visit: list(visit.requests) for visit in recording.visits.values()}
        self._mocks = defaultdict[str, list[JsonObject]](list)
        self._answers = defaultdict[str, list[JsonObject | None]](list)

    async def script(self) -> JsonObject:
        """The case's `mocks` and `answers`. What the rehearsal did not get to comes last."""
        programs = self._recording.plan.programs
        for visit in self._recording.visits.values():
            if _was_stood_in(visit) and programs[visit.workflow].nodes[visit.node].type not in ("tool-call", "http"):
                self._give_mock(visit)
        with suppress(InvalidAnswer):
            await self._stage.play(MemoryJournal(self._follow))
        for visit in self._recording.visits.values():
            while self._mocks_left[visit]:
                self._give_mock(visit)
            for request in self._requests_left[visit]:
                # A mock spends nothing, so a test never asks for more budget.
                self._answers[visit.node] += () if request.signature["kind"] == "budget" else _answers(request)
        for queue in self._answers.values():
            while queue and queue[-1] is None:
                queue.pop()
        return {"mocks": dict(self._mocks), "answers": {node: queue for node, queue in self._answers.items() if queue}}

    def _follow(self, event: Event) -> None:
        self._played.fold(event)
        visit = self._played.by_step.get(event.get("step", 0))
        if visit is None or (twin := self._recording.visits.get(visit.address)) is None:
            return
        if event["type"] == "call.started" and self._mocks_left[twin]:
            self._give_mock(twin)
        elif event["type"] == "request.opened" and event["request"]["kind"] != "notice":
            answers = self._answers_to(twin, event["request"]["kind"])
            self._answers[twin.node] += answers
            self._stage.answers[twin.node] += (None if each is None else Answer(**each) for each in answers)

    def _give_mock(self, visit: Visit) -> None:
        permission = self._recording.permission_of(visit) if "parent" in visit.started else None
        key, mock = permission.tool if permission else visit.node, self._mocks_left[visit].pop(0)
        self._mocks[key].append(mock)
        self._stage.courier.add(key, Mock.model_validate(mock))

    def _answers_to(self, twin: Visit, kind: str) -> list[JsonObject | None]:
        left = self._requests_left[twin]
        if request := next((each for each in left if each.signature["kind"] == kind), None):
            left.remove(request)
            return [*_answers(request)] or [None]
        # The run needed no consent, under the policy that it had or for a pinned step.
        return [{"decision": "approve"} if kind == "consent" else None]


def _was_stood_in(visit: Visit) -> bool:
    return bool(visit.ending and visit.ending.keys() & {"pinned", "edited"})


def _mocks(visit: Visit) -> Iterator[JsonObject]:
    if visit.ending and _was_stood_in(visit):
        yield {"output": visit.ending["output"], "route": visit.ending["route"]}
    for call in visit.calls:
        if call.replies and call.signature["kind"] != "code":
            yield _mock(call.replies[-1])


def _mock(reply: Event) -> JsonObject:
    if "error" in reply:
        return {"error": reply["error"] | ({"inDoubt": True} if reply.get("inDoubt") else {})}
    result = reply["result"]
    if "message" not in result:
        return {"output": result["output"]} | ({"route": result["outcome"]} if result.get("outcome") else {})
    calls = [{key: call[key] for key in ("id", "name", "arguments")} for call in result["message"].get("toolCalls", ())]
    return {"says": result["message"]["content"]} | ({"calls": calls} if calls else {})


def _answers(request: Exchange) -> Iterator[JsonObject]:
    for answer in (reply["answer"] for reply in request.replies if "answer" in reply):
        given = {
            key: answer[key] for key in ("decision", "arguments", "value", "comment") if answer.get(key) is not None
        }
        yield from (given | {"by": person} for person in answer.get("approvers", [answer["by"]]))
