"""Mocks in place of outside calls. Consent, retries and everything else in the engine still apply."""

from collections import deque
from collections.abc import Mapping, Sequence

from runtime.engine.context import StepContext
from runtime.engine.conversation import no_usage
from runtime.engine.jobs import CodeJob, Errand, HttpJob, ModelJob, OnText, ToolJob
from runtime.engine.sending import Courier
from runtime.errors import CallError
from runtime.language.data import JsonObject
from runtime.language.values import as_text
from runtime.nodes.agent_request import AgentRequest
from runtime.nodes.base import Finished, Node
from runtime.nodes.http import Http
from runtime.nodes.tool_call import ToolCall
from runtime.ports import Outside, ToolInfo
from runtime.testing.cases import Mock


class MockCourier(Courier):
    """Only code nodes and `std`'s memory run for real. `outside` also supplies tools' schemas and policies."""

    def __init__(self, mocks: Mapping[str, Sequence[Mock]], outside: Outside | None = None) -> None:
        self._mocks = {key: deque(queue) for key, queue in mocks.items()}
        self._real = outside and Courier(outside)

    def add(self, key: str, mock: Mock) -> None:
        self._mocks.setdefault(key, deque()).append(mock)

    def stand_in(self, step: StepContext, node: Node) -> Finished | None:
        """For a node that is not one outside call, a mock is the whole attempt."""
        queue = self._mocks.get(node.id)
        if queue is None or isinstance(node, ToolCall | Http):
            return None
        if isinstance(node, AgentRequest) and (not queue or queue[0].scripts_the_model or step.record.conversation):
            return None
        mock = self._take(node.id)
        return Finished(mock.output, mock.route or _first_route(step, node))

    async def describe(self, tool: str) -> ToolInfo:
        return (self._real and await self._real.describe(tool)) or ToolInfo(tool, policy="allow")

    async def send(self, errand: Errand, on_text: OnText) -> JsonObject:
        job, key = errand.job, errand.node
        if isinstance(job, ToolJob) and (errand.is_agents_own or key not in self._mocks):
            tool = job.call["tool"]
            if self._real and tool.startswith("std/memory_") and tool not in self._mocks:
                return await self._real.send(errand, on_text)
            key = tool if errand.is_agents_own or tool in self._mocks else key
        if isinstance(job, CodeJob):
            return await job.run(errand.seconds)
        mock = self._take(key)
        status = mock.output.get("status", 200) if isinstance(job, HttpJob) and isinstance(mock.output, dict) else 200
        if status not in range(200, 300):
            raise CallError("http", f"The server answered {status}.", in_doubt=status in (502, 504))
        if isinstance(job, ModelJob):
            return _model_result(mock, errand.call)
        return {"result": {"output": mock.output} | ({"outcome": mock.route} if mock.route else {})}

    def _take(self, key: str) -> Mock:
        if not self._mocks.get(key):
            raise CallError("no-mock", f'There is no mock left for "{key}". Add one for each attempt under mocks.')
        mock = self._mocks[key].popleft()
        if mock.error:
            raise CallError(mock.error.code, mock.error.message, in_doubt=mock.error.in_doubt)
        return mock


def _first_route(step: StepContext, node: Node) -> str | None:
    child = step.engine.plan.programs.get(getattr(node, "workflow", ""))
    return next(iter(child.workflow.outcome_names if child else node.own_routes().main), None)


def _model_result(mock: Mock, seq: int) -> JsonObject:
    calls = [call.model_dump() | {"id": call.id or f"call-{seq}-{at}"} for at, call in enumerate(mock.calls)]
    message = {"role": "assistant", "content": "" if mock.says is None else as_text(mock.says)}
    return {
        "result": {"message": message | ({"toolCalls": calls} if calls else {}), "model": "mock"},
        "usage": no_usage(),
    }
