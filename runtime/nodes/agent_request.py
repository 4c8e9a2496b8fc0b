from typing import TYPE_CHECKING, Literal

from pydantic import Field

from runtime.language.data import Json
from runtime.language.schema_shapes import shape_of
from runtime.language.shapes import MAP, NULL, NUMBER, TEXT, list_of, one_of, record
from runtime.nodes.agent import turns
from runtime.nodes.agent.history import ATTACHMENTS_SHAPE, HISTORY_SHAPE
from runtime.nodes.agent.offers import default_tools
from runtime.nodes.base import Finished, Node, Routes
from runtime.nodes.fields import JsonSchema, Name, Part, Value
from runtime.ports import Usage

if TYPE_CHECKING:
    from runtime.checker.probe import Probe
    from runtime.engine.context import StepContext

_SPENT = {"messages": list_of(MAP), "usage": record(dict.fromkeys(Usage.__annotations__, NUMBER))}
_QUESTION = record({"question": TEXT, "callId": TEXT})
_EXHAUSTED = record({"reply": NULL} | _SPENT)


class ModelChoice(Part):
    role: Name = Field("general", description="A role that the operator has mapped to a model.")


class AgentRequest(Node):
    """Have a model answer `input`, using permitted tools. The output is `{reply, messages, usage}`.

    With `tool` connected, each call goes out on that route as `{tool, arguments, callId}`; otherwise the agent runs its
    calls itself. With `ask` connected, the model may send `{question, callId}` to the user. Either way, the output of
    the node that leads back is the result, and the same conversation goes on.
    """

    type: Literal["agent-request"]
    model: ModelChoice = ModelChoice()
    prompt: Value = Field(
        None, description="The system prompt.", json_schema_extra={"x-value": True, "x-editor": "prompt"}
    )
    attachments: Value = Field(None, description="A file, or a list of files, to send with the input.")
    history: Value = Field(None, description="Earlier messages, such as another agent step's output.messages.")
    max_history: int = Field(100, ge=0, strict=True, description="Oldest turns of history go past this many messages.")
    tools: list[str] | None = Field(None, description="By default every permitted tool but std's.")
    reply_schema: JsonSchema = Field(None, description="Makes the reply data that matches this schema.")
    max_steps: int = Field(10, ge=1, strict=True, description="After this many model calls, take exhausted.")

    title = "Agent"
    family = "model"
    routes = Routes(main=("final",), optional=("tool", "ask", "exhausted"))
    applies_timeout_itself = True

    def compute_input(self, step: "StepContext") -> Json:
        return turns.handed_back(step) if step.record.conversation else step.evaluate(self.input)

    def check(self, probe: "Probe") -> None:
        if self.history is not None:
            probe.require(probe.value(self.history, "history"), HISTORY_SHAPE, '"history"', "history")
        if self.attachments is not None:
            attached = probe.value(self.attachments, "attachments")
            probe.require(attached, ATTACHMENTS_SHAPE, '"attachments"', "attachments")
        tools = default_tools(self, probe.workflow.permissions.tools) if self.tools is None else []
        for index, name in enumerate(self.tools or ()):
            tools += probe.permitted(one_of([name]), "tools", index)
        probe.tools = [] if "tool" in probe.site.edges else tools
        probe.output = record({"reply": TEXT if self.reply_schema is None else shape_of(self.reply_schema)} | _SPENT)
        call = record({"tool": one_of(tool.name for tool in tools), "arguments": MAP, "callId": TEXT})
        probe.outputs = {"tool": call, "ask": _QUESTION, "exhausted": _EXHAUSTED}

    def run(self, step: "StepContext") -> Finished:
        return turns.converse(self, step)
