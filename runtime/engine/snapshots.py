"""A folded state as text, so that resuming a long run need not fold it all again.

A snapshot is only a cache: one from another release is ignored, and the journal is folded instead.
"""

import json
from functools import cache
from importlib.metadata import version

from pydantic import TypeAdapter

from runtime.engine.state import RunState

EVENTS_BETWEEN_SNAPSHOTS = 200


@cache
def _adapter() -> TypeAdapter[RunState]:
    return TypeAdapter(RunState)


@cache
def _release() -> str:
    return version("flowyard")


def dump_snapshot(state: RunState) -> str:
    return json.dumps({"release": _release(), "state": _adapter().dump_python(state)}, default=list)


def load_snapshot(text: str) -> RunState | None:
    snapshot = json.loads(text)
    return _adapter().validate_python(snapshot["state"]) if snapshot["release"] == _release() else None
