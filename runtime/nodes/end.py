from typing import TYPE_CHECKING, Literal

from pydantic import Field

from runtime.errors import StepError
from runtime.nodes.base import Finished, Node, Routes
from runtime.nodes.fields import RouteName

if TYPE_CHECKING:
    from runtime.checker.probe import Probe
    from runtime.engine.context import StepContext


class End(Node):
    """Give the workflow, or a body, its outcome and output. The output is the input."""

    type: Literal["end"]
    outcome: RouteName | None = Field(None, description="By default the first outcome that the workflow declares.")
    stop: bool = Field(False, strict=True, description="Win a race: wind up the other branches of this scope.")

    title = "End"
    family = "logic"
    routes = Routes(main=())

    def check(self, probe: "Probe") -> None:
        if probe.site.area.container is None:
            probe.require(probe.input, probe.workflow.output_schema, "the workflow's output", "input")
        probe.output = probe.input

    def run(self, step: "StepContext") -> Finished:
        workflow, earlier = step.program.workflow, step.scope.end
        if earlier and not self.stop:
            raise StepError(
                "multiple-ends",
                f'The end "{self.id}" was reached when "{earlier["node"]}" had already given the result. '
                "Join the branches before one end, or set stop: true to let the first win.",
            )
        if step.scope.container is None:
            step.require(workflow.output_schema, step.input, "invalid-output", "The workflow's output")
        return Finished(step.input, None, {"outcome": self.outcome or workflow.outcome_names[0], "stop": self.stop})
