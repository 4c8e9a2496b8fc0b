"""Running `NAME.test.yaml` files."""

import asyncio
import time
from collections.abc import AsyncIterator, Callable, Iterable
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import ValidationError

from runtime.files import Family, read_source, source_from
from runtime.language.problems import InvalidWorkflow, Problem
from runtime.language.wording import dotted
from runtime.language.yaml_text import Parsed, parse_yaml
from runtime.ports import Outside, ToolInfo
from runtime.testing.cases import CaseFile, cause_of
from runtime.testing.judging import judge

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
        places = ((each["loc"], cause_of(each, CaseFile)) for each in error.errors())
        failures = [f"{path}:{parsed.line_of(at) or 1}: {dotted(at) or 'the file'}: {cause}" for at, cause in places]
        yield Verdict(path, "reading the file", failures)
        return
    if isinstance(file.workflow, str):
        family = Family.of(read_source(path.parent / file.workflow))
    else:
        family = Family.of(source_from(path, Parsed(file.workflow, parsed.place.find(("workflow",)))))
    if file.problems is None:
        family.root.require_workflow("tested")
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
            failures, _ = await judge(plan, case, outside())
            yield Verdict(path, case.name, failures, time.perf_counter() - began)


def _described(path: Path, problem: Problem) -> str:
    return f"{path}:{problem.line or 1}: {problem.code}: {problem.message} {problem.fix}"
