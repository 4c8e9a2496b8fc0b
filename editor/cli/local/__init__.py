"""`check`, `run` and `test`: commands on files, which need no server or database."""

from pathlib import Path
from typing import Annotated

import typer

from editor.cli.output import JsonFlag

File = Annotated[Path, typer.Argument(help="A workflow file, or a folder with flow.yaml.")]
ConfigFolder = Annotated[
    Path | None, typer.Option("--config", metavar="DIR", help="A folder of providers.yaml, models.yaml, toolsets.yaml.")
]


def register(app: typer.Typer) -> None:
    for name, command in (("check", check), ("run", run), ("test", run_test_files)):
        app.command(name, rich_help_panel="Workflow files")(command)


def check(file: File, config: ConfigFolder = None, as_json: JsonFlag = False) -> None:
    """Find a workflow's mistakes without running it. With --config, tools' schemas are checked too."""
    from editor.cli.local.checking import check_file

    raise typer.Exit(check_file(file, config, as_json=as_json))


def run(
    file: File,
    given: Annotated[
        str, typer.Option("--input", metavar="JSON", help="The input; @FILE reads a file, @- standard input.")
    ] = "{}",
    attach: Annotated[
        list[str] | None, typer.Option(metavar="FIELD=PATH", help="Put a file in this field of the input. Repeatable.")
    ] = None,
    config: ConfigFolder = None,
    wait: Annotated[float, typer.Option(min=0, help="Wait for timers that are due within this many seconds.")] = 60,
    as_json: JsonFlag = False,
) -> None:
    """Run a workflow in memory, asking on the terminal. Exit 0: completed; 1: failed or refused; 3: left waiting."""
    from editor.cli.local.running import run_file

    raise typer.Exit(run_file(file, given, config, attach=attach or [], wait=wait, as_json=as_json))


def run_test_files(
    paths: Annotated[list[Path], typer.Argument(help="Test files, or folders that hold *.test.yaml.")],
    config: ConfigFolder = None,
    junit: Annotated[Path | None, typer.Option(metavar="FILE", help="Also write JUnit XML, for CI.")] = None,
    as_json: JsonFlag = False,
) -> None:
    """Run workflow tests, on virtual time and with no outside calls."""
    from editor.cli.local.testing import run_tests

    raise typer.Exit(run_tests(paths, config, junit, as_json=as_json))
