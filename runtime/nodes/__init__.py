"""Every node type, each declared once: its fields, routes and behaviour."""

from typing import Annotated, TypeAlias, get_args

from pydantic import Field

from runtime.nodes.agent_request import AgentRequest
from runtime.nodes.approval import Approval
from runtime.nodes.await_signal import AwaitSignal
from runtime.nodes.base import Node
from runtime.nodes.child_workflow import ChildWorkflow
from runtime.nodes.code import Code
from runtime.nodes.condition import Condition
from runtime.nodes.end import End
from runtime.nodes.escalation import Escalation
from runtime.nodes.graph import Graph
from runtime.nodes.http import Http
from runtime.nodes.join import Join
from runtime.nodes.loop import Loop
from runtime.nodes.map import Map
from runtime.nodes.on_trigger import OnTrigger
from runtime.nodes.set import Set
from runtime.nodes.sleep import Sleep
from runtime.nodes.switch import Switch
from runtime.nodes.tool_call import ToolCall
from runtime.nodes.user_input import UserInput

EveryType: TypeAlias = (
    AgentRequest
    | ToolCall
    | Http
    | Approval
    | UserInput
    | Escalation
    | Set
    | Code
    | Condition
    | Switch
    | Join
    | End
    | Map
    | Loop
    | OnTrigger
    | ChildWorkflow
    | AwaitSignal
    | Sleep
)
AnyNode: TypeAlias = Annotated[EveryType, Field(discriminator="type")]

NODE_TYPES: dict[str, type[Node]] = {
    get_args(node_type.model_fields["type"].annotation)[0]: node_type for node_type in get_args(EveryType)
}

# Bodies hold nodes and nodes hold bodies, so these could not be finished where they are declared.
for _recursive in (Graph, Map, Loop, OnTrigger):
    _recursive.model_rebuild(_types_namespace={"AnyNode": AnyNode})
