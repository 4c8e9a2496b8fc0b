"""A recorded run as a test case: its models, tools and answers become mocks."""

from collections import Counter

from runtime.engine.state import ENDINGS, Event
from runtime.language.data import Json, JsonObject
from runtime.ports import Outside
from runtime.replay.recording import Recording
from runtime.replay.rehearsing import Rehearsal

STAND_IN_TEXT = "example"


async def case_of(recording: Recording, name: str, outside: Outside | None) -> JsonObject:
    """`outside` is what the case will be played with."""
    started, last = recording.events[0], recording.events[-1]
    signals = [event for event in recording.events if event["type"] == "signal.received"]
    given = {"name": name, "input": started["input"], "context": _blanked(started["context"]), "now": started["at"]}
    rest = {
        "signals": [{"name": signal["name"], "payload": signal["payload"]} for signal in signals],
        "staysWaiting": last["type"] not in ENDINGS,
        "expect": _expectation(recording, last),
    }
    case = given | await Rehearsal(recording, given | rest, outside).script() | rest
    return {key: part for key, part in case.items() if part or key == "input"}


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
