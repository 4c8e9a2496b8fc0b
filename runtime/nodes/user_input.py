from typing import TYPE_CHECKING, Literal

from pydantic import Field

from runtime.language.schema_shapes import shape_of
from runtime.language.shapes import TEXT
from runtime.nodes.base import Finished, Routes
from runtime.nodes.fields import JsonSchema
from runtime.nodes.people import Question

if TYPE_CHECKING:
    from runtime.checker.probe import Probe
    from runtime.engine.context import StepContext


class UserInput(Question):
    """Ask a person to fill in a form. The output is their answer."""

    type: Literal["user-input"]
    form: JsonSchema = Field(None, alias="schema", description="The form, as JSON Schema. By default one text.")

    title = "User input"
    routes = Routes(optional=("timeout",))
    input_shape = {
        "type": ["object", "null"],
        "additionalProperties": False,
        "properties": {"title": {}, "details": {}},
    }

    def check(self, probe: "Probe") -> None:
        super().check(probe)
        probe.output = TEXT if self.form is None else shape_of(self.form)

    def run(self, step: "StepContext") -> Finished:
        form = {"type": "string"} if self.form is None else self.form
        answer = step.ask(lambda: self.request(step, "input") | {"schema": form})
        return Finished(None, "timeout") if answer is None else Finished(answer["value"])
