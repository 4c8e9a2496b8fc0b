from typing import TYPE_CHECKING, Literal

from pydantic import Field

from runtime.engine.jobs import CodeJob
from runtime.nodes.base import Finished, Node

if TYPE_CHECKING:
    from runtime.engine.context import StepContext


class Code(Node):
    """Run sandboxed Python, with no files or network. The output is what `main(input)` returns."""

    type: Literal["code"]
    source: str = Field(description="Python that defines main(input).", json_schema_extra={"x-editor": "python"})

    title = "Code"
    family = "code"
    applies_timeout_itself = True

    def run(self, step: "StepContext") -> Finished:
        if not step.has_called:
            step.send(CodeJob(self.source, step.input))
        return Finished(step.result())
