"""For commands that work on the server's database rather than through its API."""

from typing import TYPE_CHECKING

from editor.startup import setup_django

if TYPE_CHECKING:
    from editor.accounts.models import Workspace


def open_default_workspace() -> "Workspace":
    setup_django()
    from editor.accounts.services import default_workspace
    from editor.bootstrap import prepare

    prepare()
    return default_workspace()
