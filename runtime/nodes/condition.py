from typing import TYPE_CHECKING, Literal

from pydantic import Field

from runtime.language.shapes import BOOLEAN
from runtime.nodes.base import Finished, Node, Routes
from runtime.nodes.fields import Value

if TYPE_CHECKING:
    from runtime.checker.probe import Probe
    from runtime.engine.context import StepContext


class Condition(Node):
    """Take `true` or `false`. The output is the boolean."""

    type: Literal["condition"]
    when: Value = Field(description="Must give a boolean.")

    title = "Condition"
    family = "logic"
    routes = Routes(main=("true", "false"))

    def check(self, probe: "Probe") -> None:
        probe.condition(self.when, "when")
        probe.output = BOOLEAN

    def run(self, step: "StepContext") -> Finished:
        holds = step.holds(self.when)
        return Finished(holds, "true" if holds else "false")
