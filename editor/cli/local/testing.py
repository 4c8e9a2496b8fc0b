import asyncio
import json
from pathlib import Path

from editor.cli.local.outside import connected, known_tools, read_config
from editor.cli.local.terminal import line, output
from editor.cli.output import CommandError
from providers.config.entries import Config
from providers.tools.std import InProcessMemory
from runtime.testing.files import Verdict, find_test_files, run_test_file
from runtime.testing.junit import write_junit


def run_tests(paths: list[Path], config_folder: Path | None, junit: Path | None, *, as_json: bool) -> int:
    if not (files := find_test_files(paths)):
        raise CommandError("no-tests", f"There is no *.test.yaml file in {', '.join(map(str, paths))}.")
    verdicts = asyncio.run(_verdicts(files, read_config(config_folder), is_quiet=as_json))
    failed = sum(bool(verdict.failures) for verdict in verdicts)
    if junit:
        write_junit(verdicts, junit)
    if as_json:
        cases = [{"file": str(each.file), "name": each.name, "failures": each.failures} for each in verdicts]
        print(json.dumps({"passed": len(verdicts) - failed, "failed": failed, "cases": cases}, indent=2))
    else:
        output.print(
            f"\n{len(verdicts) - failed} passed, {failed} failed", style="bold red" if failed else "bold green"
        )
    return 1 if failed else 0


async def _verdicts(files: list[Path], config: Config, *, is_quiet: bool) -> list[Verdict]:
    verdicts: list[Verdict] = []
    async with connected(config) as connections:
        tools = await known_tools(connections, [name for name, toolset in config.toolsets.items() if toolset.enabled])
        for file in files:
            async for verdict in run_test_file(file, tools, lambda: connections.outside(InProcessMemory())):
                if not is_quiet:
                    _show(verdict, is_first=not verdicts or verdicts[-1].file != file)
                verdicts.append(verdict)
    return verdicts


def _show(verdict: Verdict, *, is_first: bool) -> None:
    if is_first:
        output.print(line((str(verdict.file), "bold")))
    output.print(line(("  ✗ ", "red") if verdict.failures else ("  ✓ ", "green"), verdict.name))
    for failure in verdict.failures:
        output.print(line((f"      {failure}", "red")))
