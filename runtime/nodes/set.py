from typing import TYPE_CHECKING, Literal

from runtime.nodes.base import Finished, Node

if TYPE_CHECKING:
    from runtime.engine.context import StepContext


class Set(Node):
    """Compute a value. The output is the input."""

    type: Literal["set"]

    title = "Set"
    family = "logic"

    def run(self, step: "StepContext") -> Finished:
        return Finished(step.input)
