"""Running `NAME.test.yaml` files."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import ValidationError

from runtime.engine.answers import InvalidAnswer
from runtime.engine.plan import Plan
from runtime.files import Family, read_source, source_from
from runtime.language.problems import InvalidWorkflow, Problem
from runtime.language.wording import choose_from, dotted
from runtime.language.yaml_text import Parsed, parse_yaml
from runtime.ports import Outside, ToolInfo
from runtime.testing.cases import Case, CaseFile
from runtime.testing.playing import differences, play

ENDINGS = (".test.yaml", ".test.yml")


@dataclass
class Verdict:
    file: Path
    name: str
    failures: list[str] = field(default_factory=list)
    seconds: float = 0


def find_test_files(paths: Iterable[Path]) -> list[Path]:
    files: list[Path] = []
    for path in paths:
        inside = (file for file in path.rglob("*") if file.name.lower().endswith(ENDINGS))
        files += sorted(inside) if path.is_dir() else [path]
    return list(dict.fromkeys(files))


async def run_test_file(
    path: Path, tools: dict[str, ToolInfo] | None = None, outside: Callable[[], Outside | None] = lambda: None
) -> AsyncIterator[Verdict]:
    """`tools` is what the checker knows, and `outside` is asked afresh for each case."""
    try:
        parsed = parse_yaml(await asyncio.to_thread(path.read_bytes))
        file = CaseFile.model_validate(parsed.data)
    except InvalidWorkflow as error:
        yield Verdict(path, "reading the file", [_described(path, problem) for problem in error.problems])
        return
    except OSError as error:
        yield Verdict(path, "reading the file", [f"{path}: {error.strerror}."])
        return
    except ValidationError as error:
        places = ((each["loc"], each["msg"]) for each in error.errors())
        failures = [f"{path}:{parsed.line_of(at) or 1}: {dotted(at) or 'the file'}: {cause}" for at, cause in places]
        yield Verdict(path, "reading the file", failures)
        return
    if isinstance(file.workflow, str):
        family = Family.of(read_source(path.parent / file.workflow))
    else:
        family = Family.of(source_from(path, Parsed(file.workflow, parsed.place.find(("workflow",)))))
    problems = list(family.problems(tools or {}))
    if file.problems is not None and await asyncio.to_thread(family.root.path.exists):
        found = {problem.code for _, problem in problems}
        missing = [f'The checker did not report "{code}".' for code in file.problems if code not in found]
        yield Verdict(path, "problems", missing)
    elif errors := [_described(source.path, problem) for source, problem in problems if problem.severity == "error"]:
        yield Verdict(path, "checking the workflow", errors)
    else:
        plan = family.plan()
        for case in file.cases or []:
            began = time.perf_counter()
            failures = _unknown_names(plan, case) or await _failures(plan, case, outside())
            yield Verdict(path, case.name, failures, time.perf_counter() - began)


async def _failures(plan: Plan, case: Case, outside: Outside | None) -> list[str]:
    try:
        played = await play(plan, case, outside)
    except InvalidAnswer as error:
        return [f"An answer was refused: {error}"]
    failures = list(differences(case.expect, played))
    # A case that expects nothing in particular still does not mean for its run to fail.
    if played.error and (failures or not case.expect.model_fields_set):
        failures.append(f"The run failed with {played.error['code']}: {played.error['message']}")
    return failures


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


def _described(path: Path, problem: Problem) -> str:
    return f"{path}:{problem.line or 1}: {problem.code}: {problem.message} {problem.fix}"
