"""The edits that remove a problem, where they can be told without guessing much."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from runtime.checker.allowance import Allowance
from runtime.checker.flow import Flow
from runtime.checker.repairs import approvals, declarations, graph, spelling
from runtime.checker.repairs.case import Case
from runtime.language.data import JsonObject
from runtime.language.problems import Problem, Repair

MOST_REPAIRED = 200
MAX_SECONDS = 1.0

_BY_CODE: dict[str, tuple[Callable[[Case], Iterator[Repair]], ...]] = {
    "unknown-field": (spelling.place_field,),
    "duplicate-id": (graph.rename_duplicate,),
    "unknown-node": (graph.remove_connection,),
    "unknown-route": (graph.remove_connection,),
    "unconnected-route": (graph.end_route,),
    "unknown-outcome": (declarations.declare_outcome,),
    "unknown-state-key": (declarations.declare_state_key,),
    "type-mismatch": (spelling.compute_text,),
    "tool-not-permitted": (declarations.permit_tool,),
    "host-not-permitted": (declarations.permit_host,),
    "maybe-undefined": (declarations.give_default, spelling.guard_read),
    "unguarded-write": (approvals.insert_approval, approvals.ask_consent),
}


def with_repairs(problems: list[Problem], document: JsonObject, flow: Flow) -> list[Problem]:
    first = () if flow.outline.allowance.has_cut_short else Allowance(MAX_SECONDS).within(problems[:MOST_REPAIRED])
    repaired = [_repaired(Case(each, document, flow)) for each in first]
    return repaired + problems[len(repaired) :]


def _repaired(case: Case) -> Problem:
    makers = (spelling.respell, *_BY_CODE.get(case.problem.code, ()))
    return replace(case.problem, repairs=tuple(repair for make in makers for repair in make(case)))
