"""How a workflow chats: where messages go in, and which node writes the reply."""

import re

from runtime.engine.plan import Plan, Program
from runtime.language.data import Json
from runtime.nodes.agent_request import AgentRequest
from runtime.nodes.base import Node
from runtime.nodes.end import End
from runtime.nodes.on_trigger import OnTrigger

SIGNAL = "message"
_AGENTS_REPLY = re.compile(r"""\s*nodes(?:\.(\w+)|\[['"]([^'"]+)['"]\])\.output\.reply\s*""")


def listener_of(plan: Plan) -> OnTrigger | None:
    """With one, a whole conversation is one run. Without, each message is."""
    nodes = plan.root.workflow.nodes
    return next((node for node in nodes if isinstance(node, OnTrigger) and node.signal == SIGNAL), None)


def takes_attachments(plan: Plan) -> bool:
    try:
        return bool((plan.root.workflow.input_schema or {})["properties"]["attachments"]["items"]["format"] == "file")
    except (KeyError, TypeError):
        return False


def reply_in(output: Json) -> Json:
    """Also finds the part of an end node's `input` that becomes the reply."""
    return output.get("reply", output) if isinstance(output, dict) else output


def replying_agents(plan: Plan) -> set[str]:
    """Those whose words are sure to be the reply. Drafts, and text that is yet to be checked, are not streamed."""
    program, listener = plan.root, listener_of(plan)
    found = set()
    for end in (listener.body if listener else program.workflow).nodes:
        written = reply_in(end.input) if isinstance(end, End) else None
        match = isinstance(written, dict) and _AGENTS_REPLY.fullmatch(str(written.get("expr")))
        agent = program.nodes.get(match[1] or match[2]) if match else None
        if isinstance(agent, AgentRequest) and agent.reply_schema is None and _leads_straight(program, agent, end):
            found.add(agent.id)
    return found


def _leads_straight(program: Program, agent: Node, end: Node) -> bool:
    targets = program.targets(agent, "final")
    for _ in program.nodes:
        if len(targets) != 1 or not _decides_nothing(program, node := program.nodes[targets[0]]):
            break
        targets = program.targets(node, "next")
    return targets == (end.id,)


def _decides_nothing(program: Program, node: Node) -> bool:
    if node.type == "tool-call" and isinstance(node.input, dict):
        permission = program.workflow.permissions.find_tool(str(node.input.get("tool")))
        return bool(permission and permission.tool.startswith("std/memory_") and permission.consent != "ask")
    return node.type == "set" and node.output_schema is None
