from typing import TYPE_CHECKING, Literal

from runtime.nodes.base import Finished, Node

if TYPE_CHECKING:
    from runtime.checker.probe import Probe
    from runtime.engine.context import StepContext


class Set(Node):
    """Compute a value. The output is the input."""

    type: Literal["set"]

    title = "Set"
    family = "logic"

    def check(self, probe: "Probe") -> None:
        probe.output = probe.input

    def run(self, step: "StepContext") -> Finished:
        return Finished(step.input)
