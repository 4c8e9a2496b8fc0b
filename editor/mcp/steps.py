"""A run's journal, folded to a line for each step."""

from uuid import UUID

from editor.mcp.bounding import shortened
from editor.rest.problems import not_found
from editor.runs.storage.reading import as_shown, last_seq, read_events
from runtime.language.data import JsonObject

EVENTS_PER_PAGE = 100
PREVIEW = 300
_ENDINGS = {"step.finished": "finished", "step.failed": "failed", "step.cancelled": "cancelled"}


def recent_steps(run_id: UUID, before: int | None) -> JsonObject:
    """From the end, since that is where a failure is."""
    last = min(last_seq(run_id.hex), (before or 2**62) - 1)
    after = max(last - EVENTS_PER_PAGE, 0)
    steps: dict[int, JsonObject] = {}
    for event in read_events(run_id.hex, after, last - after):
        if event["type"] == "step.started":
            steps[event["seq"]] = {"node": event["node"], "started": event["seq"], **_previews(event, "input")}
        elif event["type"] in _ENDINGS:
            ending = {"status": _ENDINGS[event["type"]], "ended": event["seq"]}
            step = steps.setdefault(event["step"], {"node": event["node"], "started": event["step"]})
            step |= ending | _previews(event, "route", "output", "error")
    return {"steps": list(steps.values()), "earlier": after + 1 if after else None}


def _previews(event: JsonObject, *keys: str) -> JsonObject:
    return {key: shortened(event[key], PREVIEW) for key in keys if event.get(key) is not None}


def whole_event(run_id: UUID, seq: int) -> JsonObject:
    if not (events := read_events(run_id.hex, seq - 1, 1)):
        raise not_found("event", seq)
    return as_shown(events[0])
