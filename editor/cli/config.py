from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from editor.cli.database import open_default_workspace
from editor.cli.output import CommandError, JsonFlag, show

if TYPE_CHECKING:
    from providers.config.entries import Config

Folder = Annotated[
    Path, typer.Argument(metavar="DIR", help="Holds any of providers, models, toolsets and credentials.yaml.")
]


def register(app: typer.Typer) -> None:
    family = typer.Typer(no_args_is_help=True, help="Check and store providers, model roles, toolsets and credentials.")
    family.command()(validate)
    family.command()(apply)
    app.add_typer(family, name="config")


def validate(folder: Folder, as_json: JsonFlag = False) -> None:
    """Check configuration files. Needs no server or database, and connects to nothing."""
    from providers.config.environment import config_from_environment

    config = _load(folder)
    # Only warnings, because the server may already hold what these files leave out.
    warnings = config.over(config_from_environment()).dangling_references()
    names = {section: list(entries) for section, entries in config}
    lines = [f"{section}: {', '.join(entries)}" for section, entries in names.items() if entries]
    lines += [f"Warning: {warning}" for warning in warnings]
    show({"problems": [], "warnings": warnings, **names}, "\n".join([*lines, "The files are valid."]), as_json=as_json)


def apply(folder: Folder, as_json: JsonFlag = False) -> None:
    """Add or replace these entries in the server's database, all or none. Other entries stay."""
    config = _load(folder)
    workspace = open_default_workspace()
    from editor.connections.listing import refresh_tool_lists
    from editor.connections.services import apply_config

    changes = apply_config(workspace.pk, config)
    failures = refresh_tool_lists(workspace.pk, config.toolsets)
    warnings = [f'The tools of "{name}" could not be listed: {why}' for name, why in failures.items()]
    lines = [f"{section}/{name}: {change}" for section, found in changes.items() for name, change in found.items()]
    lines += [f"Warning: {warning}" for warning in warnings]
    show({**changes, "warnings": warnings}, "\n".join(lines), as_json=as_json)


def _load(folder: Path) -> "Config":
    from providers.config.files import ConfigError, load_config

    try:
        config = load_config(folder)
    except ConfigError as error:
        raise CommandError("invalid-config", str(error), problems=error.problems) from error
    if not any(entries for _, entries in config):
        files = ", ".join(f"{section}.yaml" for section, _ in config)
        raise CommandError("invalid-config", f"{folder} holds no entries. They go in any of: {files}.")
    return config
