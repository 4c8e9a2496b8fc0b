from typing import TYPE_CHECKING, Literal

from pydantic import Field

from runtime.language.shapes import ANY, NULL, either
from runtime.nodes.base import Finished, Routes
from runtime.nodes.fields import Name, Value
from runtime.nodes.graph import Container

if TYPE_CHECKING:
    from runtime.checker.probe import Probe
    from runtime.engine.context import StepContext


class OnTrigger(Container):
    """Run the body once per signal, in order, with the payload as `event`. The output is the last body output."""

    type: Literal["on-trigger"]
    signal: Name = Field(description="The signal's name.")
    until: Value = Field(None, description="Checked after each event; true ends the node. Sees result and event.")

    title = "On trigger"
    routes = Routes(optional=("timeout",))
    applies_timeout_itself = True

    def check(self, probe: "Probe") -> None:
        probe.output = probe.body(event=ANY)
        probe.outputs = {"timeout": either(probe.output, NULL)}
        if self.until is not None:
            probe.condition(self.until, "until", event=ANY, result=probe.output)

    def run(self, step: "StepContext") -> Finished:
        last = step.last_scope()
        if last and self.until is not None and not step.is_listening:
            if step.holds(self.until, **last.locals, result=last.output):
                return Finished(last.output)
        signal = step.receive(self.signal)
        if signal is None:
            return Finished(last.output if last else None, "timeout")
        step.open_scope(locals={"event": signal["payload"]})
