from typing import TYPE_CHECKING, Literal, Self

from pydantic import Field, model_validator

from runtime.errors import StepError
from runtime.language.shapes import NULL, TEXT
from runtime.nodes.base import Finished, Node
from runtime.nodes.fields import Value
from runtime.times import later, parse_moment

if TYPE_CHECKING:
    from runtime.checker.probe import Probe
    from runtime.engine.context import StepContext


class Sleep(Node):
    """Wait for a while, or until a moment. The output is null."""

    type: Literal["sleep"]
    duration: Value = Field(None, description="Such as 30s, 5m or 2d.")
    until: Value = Field(None, description="An ISO 8601 date and time; UTC unless it names an offset.")

    title = "Sleep"
    family = "wait"

    @model_validator(mode="after")
    def _has_one_end(self) -> Self:
        if (self.duration is None) == (self.until is None):
            raise ValueError("give either duration or until")
        return self

    def check(self, probe: "Probe") -> None:
        if self.duration is not None:
            probe.duration(self.duration, "duration")
        if self.until is not None:
            probe.parsed(self.until, "until", TEXT, parse_moment)
        probe.output = NULL

    def run(self, step: "StepContext") -> Finished:
        step.sleep(lambda: self._due(step))
        return Finished(None)

    def _due(self, step: "StepContext") -> str:
        if self.duration is not None:
            return later(step.now, step.seconds(self.duration))
        try:
            return parse_moment(step.evaluate(self.until))
        except ValueError as error:
            raise StepError("invalid-input", str(error)) from None
