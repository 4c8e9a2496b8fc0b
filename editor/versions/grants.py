"""What a version may reach, as the short texts that a deployer approves."""

from collections.abc import Iterable, Iterator

from runtime.language.data import JsonObject
from runtime.language.document import Workflow
from runtime.language.loader import to_workflow
from runtime.nodes.agent_request import AgentRequest
from runtime.nodes.http import Http


def grants_of(documents: Iterable[JsonObject]) -> list[str]:
    return sorted({grant for document in documents for grant in _own_grants(to_workflow(document))})


def _own_grants(workflow: Workflow) -> Iterator[str]:
    yield from (f"tool:{permission.tool}" for permission in workflow.permissions.tools)
    yield from (f"host:{host}" for host in workflow.permissions.hosts)
    yield from (f"resource:{prefix}" for prefix in workflow.permissions.resources)
    for node in workflow.all_nodes():
        if isinstance(node, AgentRequest):
            yield f"model:{node.model.role}"
        elif isinstance(node, Http) and node.auth:
            yield f"credential:{node.auth}"
