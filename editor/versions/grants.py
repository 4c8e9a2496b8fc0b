"""What a version may reach, as the short texts that a deployer approves."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from runtime.language.document import ToolPermission, Workflow
from runtime.nodes.agent_request import AgentRequest
from runtime.nodes.http import Http


def grants_of(workflows: Iterable[Workflow]) -> list[str]:
    return sorted({grant for workflow in workflows for grant in _own_grants(workflow)})


def tool_permissions(workflows: Iterable[Workflow]) -> dict[str, list[ToolPermission]]:
    """By `toolset/tool`. A tool may be permitted more than once, on other terms."""
    permissions = defaultdict(list)
    for workflow in workflows:
        for permission in workflow.permissions.tools:
            permissions[permission.tool].append(permission)
    return dict(permissions)


def _own_grants(workflow: Workflow) -> Iterator[str]:
    yield from (f"tool:{permission.tool}" for permission in workflow.permissions.tools)
    yield from (f"host:{host}" for host in workflow.permissions.hosts)
    yield from (f"resource:{prefix}" for prefix in workflow.permissions.resources)
    for node in workflow.all_nodes():
        if isinstance(node, AgentRequest):
            yield f"model:{node.model.role}"
        elif isinstance(node, Http) and node.auth:
            yield f"credential:{node.auth}"
