from typing import TYPE_CHECKING, Literal

from pydantic import Field

from runtime.engine.tools import authorize, permission_for, runs_as_child, tool_job
from runtime.engine.writes import IN_DOUBT, OnUnknown, settle_call
from runtime.errors import StepError
from runtime.language.data import Json
from runtime.language.shapes import ANY, BOOLEAN, TEXT, either, record
from runtime.nodes.base import Finished, Node, Routes

if TYPE_CHECKING:
    from runtime.checker.probe import Probe
    from runtime.engine.context import StepContext


class ToolCall(Node):
    """Call a permitted tool, with consent where its policy asks for it.

    The output is the tool's structured result, or else its text. A tool that declares outcomes routes on them.
    """

    type: Literal["tool-call"]
    on_unknown: OnUnknown | None = Field(
        None, description="What to do with a write in doubt. By default ask, or retry for an idempotent tool."
    )

    title = "Tool call"
    family = "effect"
    routes = Routes(optional=("declined",))
    applies_timeout_itself = True
    input_shape = {
        "type": "object",
        "required": ["tool"],
        "additionalProperties": False,
        "properties": {
            "tool": {"type": "string"},
            "arguments": {"type": ["object", "null"]},
            "callId": {"type": ["string", "null"]},
        },
    }

    def check(self, probe: "Probe") -> None:
        probe.tools = probe.permitted(probe.input.at("tool"), "input", "tool")
        probe.output = probe.call(probe.tools)
        if not probe.input.lacks("callId"):
            probe.output = either(probe.output, record({"isError": BOOLEAN, "message": TEXT}))
        probe.outputs = {"declined": record({"by": TEXT, "comment": ANY})}

    def run(self, step: "StepContext") -> Finished:
        permission = permission_for(step, step.input["tool"])
        call = step.record.authorized or authorize(step, permission)
        if call is None:
            return self._declined(step)
        if not runs_as_child(step, permission):
            result = settle_call(step, lambda: tool_job(step, call), self.on_unknown)
            return self._finished(step, result["output"], result.get("outcome"))
        # An agent's timeout is for its calls, and not for the people whom a workflow waits on.
        if step.record.children and step.record.parent is None:
            step.keep_to_timeout()
        child = step.run_child(permission.tool.partition("/")[2], call["arguments"], authorized=call)
        return self._finished(step, child.output, child.outcome)

    def recover(self, step: "StepContext", error: StepError) -> Finished | None:
        return (
            _told_to_model(error.message)
            if _answers_a_model(step) and error.code not in (IN_DOUBT, "no-mock")
            else None
        )

    def _declined(self, step: "StepContext") -> Finished:
        answer = step.answer
        if _answers_a_model(step):
            reason = f" They said: {answer['comment']}" if answer.get("comment") else ""
            return _told_to_model(f"A person declined this call.{reason}")
        return Finished({"by": answer["by"], "comment": answer.get("comment")}, "declined")

    def _finished(self, step: "StepContext", output: Json, outcome: str | None) -> Finished:
        """An outcome with no connection of its own goes on along `next`, where that is connected."""
        if outcome is None or (step.is_connected("next") and not step.is_connected(outcome)):
            return Finished(output)
        return Finished(output, outcome, is_outcome=True)


def _told_to_model(message: str) -> Finished:
    return Finished({"isError": True, "message": message}, is_error=True)


def _answers_a_model(step: "StepContext") -> bool:
    return isinstance(step.input, dict) and step.input.get("callId") is not None
