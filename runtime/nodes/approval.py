from typing import TYPE_CHECKING, Literal

from pydantic import Field

from runtime.engine.tools import describe_tool, permission_for
from runtime.errors import CallError
from runtime.language.data import JsonObject
from runtime.language.shapes import ANY, BOOLEAN, MAP, NULL, TEXT, either, record
from runtime.nodes.base import Finished, Routes
from runtime.nodes.people import Question

if TYPE_CHECKING:
    from runtime.checker.probe import Probe
    from runtime.engine.context import StepContext


class Approval(Question):
    """Have a person approve or decline. The output is `{approved, by, comment, arguments}`.

    Naming a `tool` and its `arguments` makes the approval a ticket for that one call, so nobody is asked twice.
    """

    type: Literal["approval"]
    quorum: int = Field(1, ge=1, strict=True, description="How many people must approve. One decline declines.")
    exclude_invoker: bool = Field(False, strict=True, description="Whoever started the run may not answer.")

    title = "Approval"
    routes = Routes(main=("approved", "declined"), optional=("timeout",))
    input_shape = {
        "type": ["object", "null"],
        "additionalProperties": False,
        "properties": {"title": {}, "details": {}, "tool": {"type": "string"}, "arguments": {"type": "object"}},
    }

    def check(self, probe: "Probe") -> None:
        super().check(probe)
        if "tool" in probe.input.keys:
            probe.permitted(probe.input.at("tool"), "input", "tool")
        # The approver may edit the arguments, so nothing more is known of them.
        probe.output = record({"approved": BOOLEAN, "by": TEXT, "comment": ANY, "arguments": either(MAP, NULL)})

    def run(self, step: "StepContext") -> Finished:
        answer = step.ask(lambda: self._request(step))
        if answer is None:
            return Finished(None, "timeout")
        asked = step.asked
        arguments = answer.get("arguments", asked["arguments"])
        approved = answer["decision"] == "approve"
        output = {"approved": approved, "by": answer["by"], "comment": answer.get("comment"), "arguments": arguments}
        if not approved:
            return Finished(output, "declined")
        if asked["tool"] is None or arguments is None:
            return Finished(output, "approved")
        ticket = {"tool": asked["tool"], "arguments": arguments, "names": answer["names"]}
        return Finished(output, "approved", {"ticket": ticket})

    def _request(self, step: "StepContext") -> JsonObject:
        asked = step.input or {}
        request = self.request(step, "approval") | {"quorum": self.quorum, "excludeInvoker": self.exclude_invoker}
        request |= {"tool": None, "arguments": asked.get("arguments")}
        if "tool" in asked:
            permission = permission_for(step, asked["tool"])
            request["tool"] = step.bound_name(permission.tool)
            try:
                tool = describe_tool(step, permission)
            except CallError:
                tool = None  # People can decide while the tool's server is down; they only lose the form.
            request["schema"] = tool and tool.input_schema
        return request
