import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from editor.cli import status, tools
from editor.cli.database import WorkspaceName, open_default_workspace, open_workspace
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
    family.command()(export)
    family.command()(reseal)
    app.add_typer(family, name="config")
    app.command()(status.status)
    tools.register(app)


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


def apply(folder: Folder, within: WorkspaceName = "default", as_json: JsonFlag = False) -> None:
    """Add or replace these entries in the server's database, all or none. Other entries stay."""
    config = _load(folder)
    workspace = open_workspace(within)
    from editor.connections.listing import refresh_tool_lists
    from editor.connections.services import apply_config, require_whole
    from providers.models.registry import install_drivers

    require_whole(workspace.pk, config)
    drivers = install_drivers(folder.resolve())
    changes = apply_config(workspace.pk, config)
    failures = refresh_tool_lists(workspace.pk, config.toolsets, probe=True)
    warnings = list(failures.values())
    lines = [f"drivers/{kind}: installed" for kind in drivers]
    lines += [f"{section}/{name}: {change}" for section, found in changes.items() for name, change in found.items()]
    lines += [f"Warning: {warning}" for warning in warnings]
    show({**changes, "warnings": warnings}, "\n".join(lines), as_json=as_json)


def export(
    folder: Annotated[Path | None, typer.Argument(metavar="[DIR]", help="Default: print the files.")] = None,
    force: Annotated[bool, typer.Option("--force", help="Replace files that are in DIR already.")] = False,
    within: WorkspaceName = "default",
    as_json: JsonFlag = False,
) -> None:
    """Write the server's entries as files, with a ${NAME} in the place of each secret."""
    workspace = open_workspace(within)
    from editor.connections.exporting import export_config
    from providers.config.files import dump_config

    config, variables = export_config(workspace.pk)
    files = dump_config(config)
    if folder:
        _write(folder, files, force)
    if variables:
        note = "Secrets were left out. This server keeps its own; any other needs these variables"
        print(f"{note}: {', '.join(variables)}", file=sys.stderr)
    texts = [f"Wrote {folder / name}" if folder else f"--- # {name}\n{text.rstrip()}" for name, text in files.items()]
    document = config.model_dump(mode="json", exclude_unset=True, exclude_none=True) | {"variables": variables}
    show(document, "\n".join(texts) or "# There are no entries.", as_json=as_json)


def reseal(as_json: JsonFlag = False) -> None:
    """Encrypt every stored secret with FLOWYARD_SECRET_KEY, reading with FLOWYARD_OLD_SECRET_KEYS too."""
    open_default_workspace()
    from editor.connections import rotation

    done = rotation.reseal()
    if done.unreadable:
        fix = "Add their key to FLOWYARD_OLD_SECRET_KEYS and run this again, or enter their secrets again."
        detail = f"No key that is set can read: {', '.join(done.unreadable)}. They were left as they are. {fix}"
        raise CommandError("unreadable-secrets", detail, resealed=done.count, unreadable=list(done.unreadable))
    text = f"Encrypted {done.count} rows afresh. FLOWYARD_OLD_SECRET_KEYS is no longer needed."
    show({"resealed": done.count}, text, as_json=as_json)


def _write(folder: Path, files: dict[str, str], force: bool) -> None:
    if not force and (present := [name for name in files if (folder / name).exists()]):
        raise CommandError("exists", f"{folder} already holds {', '.join(present)}. Add --force to replace them.")
    folder.mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (folder / name).write_text(text, encoding="utf-8")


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
