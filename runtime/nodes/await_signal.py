from typing import TYPE_CHECKING, Literal

from pydantic import Field

from runtime.language.schema_shapes import shape_of
from runtime.language.shapes import NULL
from runtime.nodes.base import Finished, Node, Routes
from runtime.nodes.fields import JsonSchema, Name

if TYPE_CHECKING:
    from runtime.checker.probe import Probe
    from runtime.engine.context import StepContext


class AwaitSignal(Node):
    """Wait for a named signal from outside. The output is its payload."""

    type: Literal["await-signal"]
    signal: Name = Field(description="The signal's name.")
    payload_schema: JsonSchema = Field(None, alias="schema", description="What the payload must look like.")

    title = "Await signal"
    family = "wait"
    routes = Routes(optional=("timeout",))
    applies_timeout_itself = True

    def check(self, probe: "Probe") -> None:
        probe.output, probe.outputs = shape_of(self.payload_schema), {"timeout": NULL}

    def run(self, step: "StepContext") -> Finished:
        signal = step.receive(self.signal)
        if signal is None:
            return Finished(None, "timeout")
        step.require(self.payload_schema, signal["payload"], "invalid-input", f'The signal "{self.signal}"')
        return Finished(signal["payload"])
