from typing import TYPE_CHECKING, Literal

from pydantic import Field

from runtime.nodes.base import Finished, Node, Routes
from runtime.nodes.fields import Name

if TYPE_CHECKING:
    from runtime.engine.context import StepContext


class ChildWorkflow(Node):
    """Run another workflow with its own state, and take its outcome as the route. The output is the child's."""

    type: Literal["child-workflow"]
    workflow: Name = Field(description="Its name. Publishing pins its version; locally it is a sibling file.")

    title = "Child workflow"
    family = "container"
    routes = Routes(main=("ok",))

    def run(self, step: "StepContext") -> Finished:
        child = step.run_child(self.workflow, step.input)
        return Finished(child.output, child.outcome)
