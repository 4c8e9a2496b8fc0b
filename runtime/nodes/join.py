from typing import TYPE_CHECKING, Literal

from runtime.language.data import Json
from runtime.language.values import plain
from runtime.nodes.base import Finished, Node

if TYPE_CHECKING:
    from runtime.checker.probe import Probe
    from runtime.engine.context import StepContext


class Join(Node):
    """Wait for every branch that can still arrive. The output maps each predecessor's id to its output."""

    type: Literal["join"]

    title = "Join"
    family = "logic"

    def compute_input(self, step: "StepContext") -> Json:
        held = step.scope.held.get(self.id)
        return plain(dict(sorted(held.outputs.items()))) if held else {}

    def check(self, probe: "Probe") -> None:
        probe.output = probe.arrivals()

    def run(self, step: "StepContext") -> Finished:
        return Finished(step.input)
