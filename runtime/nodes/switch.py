from typing import TYPE_CHECKING, Literal

from pydantic import Field

from runtime.language.shapes import one_of
from runtime.nodes.base import Finished, Node, Routes
from runtime.nodes.fields import Part, RouteName, Value

if TYPE_CHECKING:
    from runtime.checker.probe import Probe
    from runtime.engine.context import StepContext


class Case(Part):
    route: RouteName
    when: Value = Field(description="Must give a boolean.")


class Switch(Node):
    """Take the route of the first case that holds, or `default`. The output is the route's name."""

    type: Literal["switch"]
    cases: list[Case] = Field(description="Tried in order.")

    title = "Switch"
    family = "logic"
    routes = Routes(main=("default",))

    def own_routes(self) -> Routes:
        return Routes(main=tuple(dict.fromkeys([*(case.route for case in self.cases), "default"])))

    def check(self, probe: "Probe") -> None:
        for index, case in enumerate(self.cases):
            probe.condition(case.when, "cases", index, "when")
        probe.output = one_of(self.own_routes().main)

    def run(self, step: "StepContext") -> Finished:
        route = next((case.route for case in self.cases if step.holds(case.when)), "default")
        return Finished(route, route)
