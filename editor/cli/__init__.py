"""The `flowyard` program. Commands import what they need when they run, so that `--help` and `check` start fast."""

import atexit
import gc
import os
import sys
from typing import Annotated

import typer

from editor.cli import accounts, agents, backups, config, local, remote, servers
from editor.cli.output import report_failure

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)

for family in (servers, local, remote, agents, accounts, config, backups):
    family.register(app)

# Typer lists commands without a panel first, which would push `serve` and `check` off the screen.
for entry in app.registered_commands + app.registered_groups:
    entry.rich_help_panel = entry.rich_help_panel or "Working with a server"


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"flowyard {version('flowyard')}")
        raise typer.Exit


@app.callback()
def _flowyard(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """A visual editor and durable runtime for AI-agent workflows."""


def collect_garbage_seldom() -> None:
    """By default Python spends a fifth of start-up looking for cycles among modules, and looks again on the way out."""
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)


def main() -> None:
    collect_garbage_seldom()
    # `--json` is each command's own option, but reads as naturally before the command's name.
    arguments = sorted(sys.argv[1:], key=lambda argument: argument == "--json")
    try:
        app(arguments, prog_name="flowyard")
    except Exception as error:
        if os.environ.get("FLOWYARD_TRACEBACK"):
            raise
        report_failure(error, as_json="--json" in arguments)
        sys.exit(1)
