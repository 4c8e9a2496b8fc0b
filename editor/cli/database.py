"""For commands that work on the server's database rather than through its API."""

from typing import TYPE_CHECKING, Annotated

import typer

from editor.cli.output import CommandError
from editor.startup import setup_django

if TYPE_CHECKING:
    from editor.accounts.models import Workspace

WorkspaceName = Annotated[str, typer.Option("--workspace", metavar="NAME", help="The workspace's name.")]


def open_default_workspace() -> "Workspace":
    setup_django()
    from editor.accounts.services import default_workspace
    from editor.server.bootstrap import prepare

    prepare()
    return default_workspace()


def open_workspace(name: str) -> "Workspace":
    default = open_default_workspace()
    workspaces = {workspace.name: workspace for workspace in type(default).objects.order_by("name")}
    if name not in workspaces:
        raise CommandError("not-found", f'There is no workspace "{name}". Choose from {", ".join(workspaces)}.')
    return workspaces[name]
