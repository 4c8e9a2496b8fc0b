"""Finds mistakes in a workflow or a playbook without running it.

An error means that the step or graph at fault cannot work. What may yet work is at most a warning.
"""

from collections.abc import Callable
from dataclasses import replace
from itertools import chain, islice
from typing import TypeAlias

from runtime.checker.allowance import for_checking
from runtime.checker.catalogue import Catalogue
from runtime.checker.cycles import check_cycles
from runtime.checker.declarations import check_declarations
from runtime.checker.exposure import check_exposure
from runtime.checker.flow import Flow
from runtime.checker.outline import Outline
from runtime.checker.parallel import check_parallel
from runtime.checker.repairs import with_repairs
from runtime.checker.salvage import Salvage
from runtime.checker.structure import check_structure
from runtime.language.data import Json, JsonObject
from runtime.language.loader import readable, validated
from runtime.language.problems import MAX_PROBLEMS, InvalidWorkflow, Path, Problem
from runtime.playbooks.checking import playbook_problems
from runtime.playbooks.outline import is_playbook

__all__ = ["Catalogue", "check", "outline_of"]

LineOf: TypeAlias = Callable[[Path], int | None]


def check(data: Json, *, line_of: LineOf | None = None, catalogue: Catalogue | None = None) -> list[Problem]:
    """Every problem: errors first, and by line where `line_of` gives lines."""
    problems = _problems_in(data, catalogue or Catalogue())
    if line_of:
        problems = [replace(problem, line=line_of(problem.path)) for problem in problems]
    return sorted(problems, key=lambda problem: (problem.severity != "error", problem.line or 0))


def _problems_in(data: Json, catalogue: Catalogue) -> list[Problem]:
    try:
        document = readable(data)
    except InvalidWorkflow as refusal:
        return refusal.problems
    if is_playbook(document):
        return playbook_problems(document)
    outline, bad_fields = outline_of(document, catalogue)
    flow = Flow(outline)
    families = [
        bad_fields,
        check_declarations(outline),
        check_structure(outline),
        flow.problems(),
        check_cycles(outline),
        check_parallel(outline),
        check_exposure(flow),
        outline.allowance.problems(),
    ]
    # Each kind of problem has its own cap, so that a flood of warnings never hides an error.
    problems = dict.fromkeys(chain.from_iterable(islice(family, MAX_PROBLEMS) for family in families))
    return with_repairs(list(problems), document, flow)


def outline_of(document: JsonObject, catalogue: Catalogue) -> tuple[Outline, list[Problem]]:
    """The graph as far as it can be read, and the fields that could not be."""
    allowance, salvage, bad_fields = for_checking(), Salvage(), []
    try:
        workflow = validated(document)
    except InvalidWorkflow as refusal:
        workflow, bad_fields = salvage.workflow(document), refusal.problems
    return Outline(workflow, catalogue, salvage.doubts, allowance), bad_fields
