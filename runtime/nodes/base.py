"""What every node type has."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, ClassVar, Literal

from pydantic import Field, field_validator

from runtime.errors import StepError
from runtime.language.data import Json, JsonObject
from runtime.nodes.fields import JsonSchema, Name, Part, Value
from runtime.times import parse_duration

if TYPE_CHECKING:
    from runtime.checker.probe import Probe
    from runtime.engine.context import StepContext

Family = Literal["logic", "code", "model", "effect", "human", "wait", "container"]


@dataclass(frozen=True, slots=True)
class Routes:
    """Main routes must be connected when there are several. Taking an unconnected optional one fails the step."""

    main: tuple[str, ...] = ("next",)
    optional: tuple[str, ...] = ()

    def is_optional(self, route: str | None) -> bool:
        return route == "error" or route in self.optional


@dataclass(slots=True)
class Finished:
    output: Json
    route: str | None = "next"
    facts: JsonObject | None = None
    """More for the `step.finished` event to record, such as an outcome or a ticket."""
    is_outcome: bool = False
    """The route is a main one even if an optional route has its name."""
    is_error: bool = False
    """The output tells a model of an error, so `outputSchema` does not describe it."""


class Retry(Part):
    attempts: int = Field(3, ge=1, le=1000, strict=True, description="How many tries in all, counting the first.")
    backoff: str | float = Field("1s", description="The wait before the second try. It doubles each time.")

    @field_validator("backoff")
    @classmethod
    def _is_duration(cls, backoff: str | float) -> str | float:
        parse_duration(backoff)
        return backoff


class Node(Part):
    id: Name = Field(description="Unique in the whole document.")
    type: str
    label: str | None = Field(None, description="Shown on the canvas in place of the id.")
    input: Value = None
    output_schema: JsonSchema = Field(None, description="The step fails if its output does not match.")
    write: dict[str, Value] = Field({}, description="State keys, and the value that each key's reducer merges.")
    timeout: Value = Field(None, description="A duration, such as 30s, 5m or 2d.")
    retry: Retry | None = None

    title: ClassVar[str]
    family: ClassVar[Family]
    routes: ClassVar[Routes] = Routes()
    input_shape: ClassVar[JsonObject | None] = None
    """The JSON Schema that this type's computed `input` must match."""
    applies_timeout_itself: ClassVar[bool] = False
    """Set by types whose `timeout` bounds each call or wait rather than the whole attempt."""

    def own_routes(self) -> Routes:
        """The routes of this very node, as far as its own fields tell. Every node also has `error`."""
        return self.routes

    def compute_input(self, step: "StepContext") -> Json:
        return step.evaluate(self.input)

    def check(self, probe: "Probe") -> None:
        """Tells the checker what this type's fields must give, and the shape of its output. It runs nothing."""

    def run(self, step: "StepContext") -> Finished:
        """Called again after each thing it waits for, so it decides from what `step` has recorded."""
        raise NotImplementedError

    def recover(self, step: "StepContext", error: StepError) -> Finished | None:
        """A last chance to turn a failure into an output."""
        return None
