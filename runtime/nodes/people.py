"""What the nodes that address people share."""

from typing import TYPE_CHECKING

from pydantic import Field

from runtime.language.data import Json, JsonObject
from runtime.language.shapes import NULL
from runtime.language.values import as_text
from runtime.nodes.base import Node
from runtime.nodes.fields import Value

if TYPE_CHECKING:
    from runtime.checker.probe import Probe
    from runtime.engine.context import StepContext

# An empty list would otherwise read as "anyone".
NAMES = {"type": ["array", "string"], "items": {"type": "string"}, "minItems": 1}


def name_list(step: "StepContext", names: Json, field: str) -> list[str]:
    step.require(NAMES, names, "invalid-input", field)
    return [names] if isinstance(names, str) else list(names)


class Question(Node):
    """A node that waits for a person's answer."""

    assignees: Value = Field(None, description="Users or roles who may answer. By default anyone who may approve.")

    family = "human"
    applies_timeout_itself = True

    def check(self, probe: "Probe") -> None:
        if self.assignees is not None:
            probe.require(probe.value(self.assignees, "assignees"), NAMES, '"assignees"', "assignees")
        probe.outputs = {"timeout": NULL}

    def request(self, step: "StepContext", kind: str) -> JsonObject:
        asked = step.input or {}
        return {
            "kind": kind,
            "title": as_text(asked.get("title") or self.label or self.id),
            "details": asked.get("details"),
            "assignees": [] if self.assignees is None else name_list(step, step.evaluate(self.assignees), "assignees"),
            "due": step.deadline(),
        }
