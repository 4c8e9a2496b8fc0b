"""Tools as a recorded run found them. Their servers, schemas and policies may all have changed since."""

from collections.abc import Mapping
from dataclasses import replace

from runtime.engine.state import Event
from runtime.errors import CallError
from runtime.ports import ToolInfo
from runtime.replay.recording import Recording, Visit


def as_recorded(tools: Mapping[str, ToolInfo], recording: Recording) -> dict[str, ToolInfo]:
    """Today's tools, and those that the run called. None asks for consent or refuses arguments by itself."""
    calls = (call.opened for visit in recording.visits.values() for call in visit.calls if "tool" in call.opened)
    listed = {
        name: replace(tool, policy="deny" if tool.policy == "deny" else "allow", input_schema=None)
        for name, tool in tools.items()
    }
    return listed | {call["tool"]: ToolInfo(call["tool"], effect=call["effect"], policy="allow") for call in calls}


def refusal_in(recording: Recording, visit: Visit, decided: Event) -> CallError | None:
    """If that decision is over a call that could not leave: its server was down, or it was denied or not valid."""
    error, output = decided.get("error"), decided.get("output")
    if error and error["code"] in ("tool", "invalid-input"):
        return CallError(**error)
    if isinstance(output, dict) and output.get("isError") and not visit.calls and recording.permission_of(visit):
        return CallError("tool", output.get("message", ""))
    return None


def wanted_by(recording: Recording, visit: Visit) -> tuple[object, ...]:
    """Whatever says which tools a step asks for. A refusal is repeated only while all of it stays the same."""
    program = recording.plan.programs[visit.workflow]
    offered = getattr(program.nodes[visit.node], "tools", None), program.workflow.permissions.tools
    return visit.started.get("input"), recording.permission_of(visit) or offered
