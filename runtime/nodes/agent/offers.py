"""The tools that a model is offered, under names that every provider accepts."""

import hashlib
import re
from typing import TYPE_CHECKING

from runtime.engine.context import StepContext
from runtime.engine.tools import describe_tool, missing_tool, permission_for
from runtime.errors import CallError
from runtime.ports import OfferedTool

if TYPE_CHECKING:
    from runtime.language.document import ToolPermission
    from runtime.nodes.agent_request import AgentRequest

LONGEST_NAME = 64
ASK_USER = OfferedTool(
    "ask_user",
    "Ask the user for something that you need and cannot work out. Their answer is the result.",
    {"type": "object", "required": ["question"], "properties": {"question": {"type": "string"}}},
)


def default_tools(node: "AgentRequest", permitted: list["ToolPermission"]) -> list["ToolPermission"]:
    return [] if node.max_steps == 1 else [each for each in permitted if not each.tool.startswith("std/")]


def permitted_by_alias(node: "AgentRequest", step: StepContext) -> dict[str, "ToolPermission"]:
    if node.tools is not None:
        permissions = [permission_for(step, name) for name in node.tools]
    else:
        permissions = default_tools(node, step.program.workflow.permissions.tools)
    aliases: dict[str, ToolPermission] = {}
    for name, permission in {each.name: each for each in permissions}.items():
        alias = re.sub(r"^(?=[^A-Za-z_])|[^A-Za-z0-9_-]", "_", name)
        if len(alias) > LONGEST_NAME or alias in aliases or alias == ASK_USER.name:
            alias = f"{alias[: LONGEST_NAME - 9]}_{hashlib.sha256(name.encode()).hexdigest()[:8]}"
        aliases[alias] = permission
    return aliases


def offered_tools(node: "AgentRequest", step: StepContext) -> list[OfferedTool]:
    offered = []
    for alias, permission in permitted_by_alias(node, step).items():
        try:
            tool = describe_tool(step, permission)
        except CallError:
            if permission.required:
                raise
            continue
        if tool is None and permission.required:
            raise missing_tool(step, permission)
        if tool and tool.policy != "deny":
            offered.append(OfferedTool(alias, tool.description, tool.input_schema or {"type": "object"}))
    return [*offered, ASK_USER] if step.is_connected("ask") else offered
