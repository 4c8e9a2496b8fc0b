"""What the operator has said about a tool. A server's own hints have no part in it."""

from dataclasses import replace
from typing import TypeVar

from providers.config.toolsets import ToolsetConfig
from runtime.ports import ToolInfo

Tool = TypeVar("Tool", bound=ToolInfo)


def governed(tool: Tool, toolset: str, config: ToolsetConfig) -> Tool:
    """A source's tool under its full name, with the configured policy, effect and approvers."""
    effect = "read" if tool.name in config.reads else "idempotent" if tool.name in config.idempotent else tool.effect
    policy = config.policies.get(tool.name, tool.policy)
    approvers = config.tool_approvers.get(tool.name) or config.approvers
    return replace(tool, name=f"{toolset}/{tool.name}", policy=policy, effect=effect, approvers=approvers)
