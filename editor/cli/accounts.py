import os
import sys
from typing import Annotated

import typer

from editor.cli.database import open_default_workspace
from editor.cli.output import CommandError, JsonFlag, show


def register(app: typer.Typer) -> None:
    users = typer.Typer(no_args_is_help=True, help="Add users.")
    users.command("create")(create_user)
    app.add_typer(users, name="user")
    tokens = typer.Typer(no_args_is_help=True, help="Make API tokens.")
    tokens.command("create")(create_token)
    app.add_typer(tokens, name="token")


def create_user(
    name: str,
    role: Annotated[str, typer.Option(help="viewer, approver, editor, deployer or admin.")],
    email: Annotated[str, typer.Option(help="Where notices for this user are mailed.")] = "",
    operator: Annotated[
        bool, typer.Option("--operator", help="Let this admin configure local commands. The first admin always may.")
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """Add a user to the default workspace. The password is asked for, or read from FLOWYARD_PASSWORD."""
    workspace = open_default_workspace()
    from editor.accounts import services

    role = role.lower()
    user = services.create_user(workspace, name, _password(), role, email=email, is_operator=operator)
    text = f"Created {user.username} with the role {role}{', as an operator' if user.is_superuser else ''}."
    show({"username": user.username, "role": role, "isOperator": user.is_superuser}, text, as_json=as_json)


def _password() -> str:
    if password := os.environ.get("FLOWYARD_PASSWORD"):
        return password
    if not sys.stdin.isatty():
        raise CommandError("no-password", "There is no terminal to ask for a password on. Set FLOWYARD_PASSWORD.")
    return str(typer.prompt("Password", hide_input=True, confirmation_prompt=True, err=True))


def create_token(
    user: str,
    agent: Annotated[bool, typer.Option("--agent", help="It can neither answer requests nor approve grants.")] = False,
    label: Annotated[str, typer.Option(help="What it is for, shown in the admin site.")] = "",
    as_json: JsonFlag = False,
) -> None:
    """Print a new token for a user of the default workspace. It cannot be shown again."""
    workspace = open_default_workspace()
    from editor.accounts import services

    token = services.create_token(workspace, user, is_agent=agent, label=label)
    show({"token": token, "username": user, "agent": agent}, token, as_json=as_json)
