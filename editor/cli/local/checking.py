import asyncio
import json
from dataclasses import asdict, replace
from itertools import starmap
from pathlib import Path

from rich.console import Console

from editor.cli.local.outside import connected, known_tools, read_config
from editor.cli.local.terminal import counted, line, output
from providers.config.entries import Config
from providers.connections import Connections
from runtime.files import Family, Source, read_source
from runtime.language.data import JsonObject
from runtime.language.loader import FLOW_FILE, MANIFEST_FILE, read_document
from runtime.language.problems import Problem

Found = list[tuple[Source, Problem]]
LINES_AROUND = 1


def check_file(file: Path, config_folder: Path | None, *, as_json: bool) -> int:
    async def check() -> Found:
        config = read_config(config_folder)
        async with connected(config) as connections:
            return await problems_in(Family.of(read_source(file)), config, connections)

    found = asyncio.run(check())
    if as_json:
        print(json.dumps({"problems": problems_as_json(found)}, indent=2))
    else:
        print_problems(output, found)
        warnings = counted(len(found) - error_count(found), "warning")
        output.print(f"{counted(error_count(found), 'error')}, {warnings}." if found else "No problems.", style="bold")
    return 1 if error_count(found) else 0


async def problems_in(family: Family, config: Config, connections: Connections) -> Found:
    permitted = (each.tool for workflow in family.workflows.values() for each in workflow.permissions.tools)
    toolsets = sorted(config.toolsets.keys() & {tool.partition("/")[0] for tool in permitted})
    return list(family.problems(await known_tools(connections, toolsets)))


def error_count(found: Found) -> int:
    return sum(problem.severity == "error" for _, problem in found)


def problems_as_json(found: Found) -> list[JsonObject]:
    return [asdict(problem) | {"file": str(file)} for file, problem in starmap(_located, found)]


def print_problems(console: Console, found: Found) -> None:
    for file, problem in starmap(_located, found):
        colour = "red" if problem.severity == "error" else "yellow"
        console.print(line((f"{problem.severity}[{problem.code}]", f"bold {colour}"), (f": {problem.message}", "bold")))
        console.print(line((f"  {file}" + (f":{problem.line}" if problem.line else ""), "cyan")))
        for number, text in _excerpt(file, problem.line):
            is_culprit = number == problem.line
            console.print(line((f"{'>' if is_culprit else ' '} {number:4} | ", colour if is_culprit else "dim"), text))
        console.print(line(("  fix: ", "green"), problem.fix, "\n"))


def _located(source: Source, problem: Problem) -> tuple[Path, Problem]:
    """The file that it is written in. What came from a manifest has no line in `flow.yaml`."""
    file = source.path / FLOW_FILE if source.path.is_dir() else source.path
    manifest = file.with_name(MANIFEST_FILE)
    if file.name == FLOW_FILE and problem.path and problem.line is None and manifest.exists():
        return manifest, replace(problem, line=read_document(manifest).line_of(problem.path))
    return file, problem


def _excerpt(file: Path, number: int | None) -> list[tuple[int, str]]:
    if number is None:
        return []
    lines = enumerate(file.read_text("utf-8-sig", errors="replace").split("\n"), start=1)
    return [(at, text[:200]) for at, text in lines if abs(at - number) <= LINES_AROUND]
