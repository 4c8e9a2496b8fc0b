from typing import TYPE_CHECKING, Literal

from pydantic import Field

from runtime.language.shapes import TEXT, list_of, record
from runtime.nodes.base import Finished, Node
from runtime.nodes.fields import Value
from runtime.nodes.people import NAMES, name_list

if TYPE_CHECKING:
    from runtime.checker.probe import Probe
    from runtime.engine.context import StepContext


class Escalation(Node):
    """Put a notice in people's inbox, mail it, and go on. The output is `{escalatedTo, payload}`."""

    type: Literal["escalation"]
    to: Value = Field(description="Users or roles.")

    title = "Escalation"
    family = "human"

    def check(self, probe: "Probe") -> None:
        probe.require(probe.value(self.to, "to"), NAMES, '"to"', "to")
        probe.output = record({"escalatedTo": list_of(TEXT), "payload": probe.input})

    def run(self, step: "StepContext") -> Finished:
        if step.record.request is None:
            to = name_list(step, step.evaluate(self.to), "to")
            title = self.label or f'"{self.id}" needs attention'
            step.emit(
                "request.opened", request={"kind": "notice", "title": title, "details": step.input, "assignees": to}
            )
        return Finished({"escalatedTo": step.asked["assignees"], "payload": step.input})
