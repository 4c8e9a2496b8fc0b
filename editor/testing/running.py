"""Playing a workflow's cases in memory, on virtual time. Nothing is stored, and nothing leaves the process."""

import asyncio
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace

from editor.connections.catalogue import known_tools
from editor.testing.cases import as_written
from editor.testing.shapes import CaseResultOut, CaseResultsOut
from editor.workflows.models import Version
from runtime.engine.plan import Plan
from runtime.language.data import JsonObject
from runtime.language.loader import to_workflow
from runtime.ports import Outside, ToolContext, ToolInfo, ToolResult, Tools
from runtime.testing.cases import Case
from runtime.testing.judging import judge
from runtime.testing.playing import Played


def run_cases(version: Version) -> CaseResultsOut:
    """Those of its workflow, on a version that need not be stored."""
    stored = list(version.workflow.cases.order_by("id"))
    plan = Plan(to_workflow(version.document), {name: to_workflow(child) for name, child in version.children.items()})
    tools, results = known_tools(version.workspace_id), []
    for each in stored:
        case = Case.model_validate(as_written(each))
        failures, played = play_case(plan, case, tools)
        actual = _actual(case, played) if played else None
        expected = each.case.get("expect", {})
        results.append(
            CaseResultOut(
                id=each.pk, name=each.name, failures=failures, input=case.input, expected=expected, actual=actual
            )
        )
    reached = Counter(node for result in results if result.actual for node in result.actual["routes"])
    coverage = {node: reached[node] for node in plan.root.nodes}
    return CaseResultsOut(failed=sum(bool(result.failures) for result in results), results=results, coverage=coverage)


def play_case(plan: Plan, case: Case, tools: Mapping[str, ToolInfo]) -> tuple[list[str], Played | None]:
    return asyncio.run(judge(plan, case, sealed_outside(tools)))


def sealed_outside(tools: Mapping[str, ToolInfo]) -> Outside:
    from providers.config.entries import Config
    from providers.connections import Connections
    from providers.tools.std import InProcessMemory

    # With nothing configured, all that this can reach is a memory of its own.
    empty: Outside = Connections(Config()).outside(InProcessMemory())
    return replace(empty, tools=_Listed(tools, empty.tools))


@dataclass(frozen=True, slots=True)
class _Listed:
    """The workspace's schemas and policies, from its stored lists."""

    known: Mapping[str, ToolInfo]
    std: Tools

    async def describe(self, name: str) -> ToolInfo | None:
        return self.known.get(name)

    async def call(self, name: str, arguments: JsonObject, caller: ToolContext) -> ToolResult:
        return await self.std.call(name, arguments, caller)


def _actual(case: Case, played: Played) -> JsonObject:
    routes = played.routes()
    return {key: getattr(played, key) for key in ("status", "outcome", "output", "error")} | {
        "visits": {node: count for node in [*routes, *case.expect.visits] if (count := played.visits(node))},
        "inputs": {node: played.inputs(node) for node in case.expect.inputs},
        "routes": routes,
    }
