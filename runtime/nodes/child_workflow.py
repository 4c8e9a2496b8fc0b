from typing import TYPE_CHECKING, Literal

from pydantic import Field

from runtime.language.schema_shapes import shape_of
from runtime.nodes.base import Finished, Node, Routes
from runtime.nodes.fields import Name

if TYPE_CHECKING:
    from runtime.checker.probe import Probe
    from runtime.engine.context import StepContext


class ChildWorkflow(Node):
    """Run another workflow with its own state, and take its outcome as the route. The output is the child's."""

    type: Literal["child-workflow"]
    workflow: Name = Field(description="Its name. Publishing pins its version; locally it is a sibling file.")

    title = "Child workflow"
    family = "container"
    routes = Routes(main=("ok",))

    def check(self, probe: "Probe") -> None:
        if child := probe.child(self.workflow):
            probe.require(probe.input, child.input_schema, f'the input of "{child.name}"', "input")
            probe.output = shape_of(child.output_schema)

    def run(self, step: "StepContext") -> Finished:
        child = step.run_child(self.workflow, step.input)
        return Finished(child.output, child.outcome)
