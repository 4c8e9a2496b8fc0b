"""Whether a case passes."""

from collections.abc import Iterable

from runtime.engine.answers import InvalidAnswer
from runtime.engine.plan import Plan
from runtime.language.wording import choose_from
from runtime.ports import Outside
from runtime.testing.cases import Case
from runtime.testing.playing import Played, differences, play


async def judge(plan: Plan, case: Case, outside: Outside | None) -> tuple[list[str], Played | None]:
    """Its failures, and the run if there was one."""
    if unknown := _unknown_names(plan, case):
        return unknown, None
    try:
        played = await play(plan, case, outside)
    except InvalidAnswer as error:
        return [f"An answer was refused: {error}"], None
    failures = list(differences(case.expect, played))
    # A case that expects nothing in particular still does not mean for its run to fail.
    if played.error and (failures or not case.expect.model_fields_set):
        failures.append(f"The run failed with {played.error['code']}: {played.error['message']}")
    return failures, played


def _unknown_names(plan: Plan, case: Case) -> list[str]:
    """A misspelt id would otherwise pass for a node that was never visited."""
    nodes = [node for program in plan.programs.values() for node in program.nodes]
    tools = [each.tool for program in plan.programs.values() for each in program.workflow.permissions.tools]
    named: dict[str, Iterable[str]] = {
        "mocks": case.mocks,
        "answers": case.answers,
        "visits": case.expect.visits,
        "inputs": case.expect.inputs,
    }
    return [
        f'{section}: there is no node "{name}". {choose_from(name, dict.fromkeys(nodes))}'
        for section, names in named.items()
        for name in names
        if name not in nodes and not (section == "mocks" and name in tools)
    ]
