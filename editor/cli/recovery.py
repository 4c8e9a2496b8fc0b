"""Letting someone back in, from the server's own shell."""

from typing import Annotated

import typer

from editor.cli.database import open_default_workspace
from editor.cli.output import JsonFlag, show


def reset_user(
    name: str,
    two_factor: Annotated[
        bool, typer.Option("--two-factor", help="Also remove their authenticator and recovery codes.")
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """Print a link at which a user chooses a new password. It works once, within an hour."""
    open_default_workspace()
    from django.conf import settings

    from editor import environment
    from editor.signin.resetting import let_back_in

    site = settings.PUBLIC_URL or environment.text("FLOWYARD_URL").rstrip("/") or "http://127.0.0.1:8000"
    link = site + let_back_in(name, drop_second_factor=two_factor)
    show({"username": name, "link": link}, link, as_json=as_json)
