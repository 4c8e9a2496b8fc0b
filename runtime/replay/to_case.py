"""A recorded run as a test case: its models, tools and answers become mocks."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from runtime.engine.driver import ENDINGS
from runtime.engine.state import Event
from runtime.language.data import Json, JsonObject
from runtime.replay.recording import Recording, Visit

STAND_IN_TEXT = "example"


def case_of(recording: Recording, name: str) -> JsonObject:
    started, last = recording.events[0], recording.events[-1]
    mocks: defaultdict[str, list[JsonObject]] = defaultdict(list)
    answers: defaultdict[str, list[JsonObject]] = defaultdict(list)
    # In a test every reply comes at once, so a map's items take theirs in item order.
    for visit in sorted(recording.visits.values(), key=_order):
        mocks[_mock_key(recording, visit)] += _mocks(visit)
        answers[visit.node] += _answers(visit)
    signals = [event for event in recording.events if event["type"] == "signal.received"]
    case = {
        "name": name,
        "input": started["input"],
        "context": _blanked(started["context"]),
        "now": started["at"],
        "mocks": {key: queue for key, queue in mocks.items() if queue},
        "answers": {node: queue for node, queue in answers.items() if queue},
        "signals": [{"name": signal["name"], "payload": signal["payload"]} for signal in signals],
        "expect": _expectation(recording, last),
    }
    return {key: part for key, part in case.items() if part or key == "input"}


def _order(visit: Visit) -> tuple[list[int], int]:
    return [part for part in visit.address if isinstance(part, int)], visit.started["seq"]


def _mock_key(recording: Recording, visit: Visit) -> str:
    if "parent" not in visit.started:
        return visit.node
    permission = recording.plan.programs[visit.workflow].workflow.permissions.find_tool(visit.started["input"]["tool"])
    return permission.tool if permission else visit.node


def _mocks(visit: Visit) -> Iterator[JsonObject]:
    if visit.ending and ("pinned" in visit.ending or "edited" in visit.ending):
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


def _answers(visit: Visit) -> Iterator[JsonObject]:
    for request in visit.requests:
        # A mock spends nothing, so a test never asks for more budget.
        replies = () if request.signature["kind"] == "budget" else request.replies
        for answer in (reply["answer"] for reply in replies if "answer" in reply):
            given = {
                key: answer[key] for key in ("decision", "arguments", "value", "comment") if answer.get(key) is not None
            }
            yield from (given | {"by": person} for person in answer.get("approvers", [answer["by"]]))


def _expectation(recording: Recording, last: Event) -> JsonObject:
    own = (
        visit.node for visit in recording.visits.values() if visit.workflow is None and "parent" not in visit.started
    )
    visits = Counter(own)
    expect: JsonObject = {"status": ENDINGS.get(last["type"], "waiting")}
    expect |= {key: last[key] for key in ("outcome", "output") if key in last}
    expect |= {"error": last["error"]["code"]} if "error" in last else {}
    return expect | {"visits": {node: visits[node] for node in recording.plan.root.nodes}}


def _blanked(context: Json) -> Json:
    """A run's context is never given back, so a test gets only its shape."""
    if isinstance(context, dict):
        return {key: _blanked(value) for key, value in context.items()}
    if isinstance(context, list):
        return [_blanked(value) for value in context]
    return STAND_IN_TEXT if isinstance(context, str) else context and type(context)()
