import os
import sys
from datetime import UTC, datetime, timedelta
from typing import Annotated

import typer

from editor.cli.database import WorkspaceName, open_workspace
from editor.cli.output import CommandError, JsonFlag, show, show_list
from editor.cli.recovery import reset_user


def register(app: typer.Typer) -> None:
    users = typer.Typer(no_args_is_help=True, help="Add and change users, on the server.")
    users.command("create")(create_user)
    users.command("set")(set_user)
    users.command("reset")(reset_user)
    app.add_typer(users, name="user")
    tokens = typer.Typer(no_args_is_help=True, help="Make, list and revoke API tokens.")
    tokens.command("create")(create_token)
    tokens.command("list")(list_tokens)
    tokens.command("revoke")(revoke_token)
    app.add_typer(tokens, name="token")


def create_user(
    name: str,
    role: Annotated[str, typer.Option(help="viewer, approver, editor, deployer or admin.")],
    email: Annotated[str, typer.Option(help="Where notices for this user are mailed.")] = "",
    operator: Annotated[
        bool, typer.Option("--operator", help="Let this admin configure local commands. The first admin always may.")
    ] = False,
    within: WorkspaceName = "default",
    as_json: JsonFlag = False,
) -> None:
    """Add a user to a workspace. The password is asked for, or read from FLOWYARD_PASSWORD."""
    workspace = open_workspace(within)
    from editor.accounts import services

    role = role.lower()
    user = services.create_user(workspace, name, _password(), role, email=email, is_operator=operator)
    text = f"Created {user.username} with the role {role}{', as an operator' if user.is_superuser else ''}."
    show({"username": user.username, "role": role, "isOperator": user.is_superuser}, text, as_json=as_json)


def set_user(
    name: str,
    role: Annotated[str | None, typer.Option(help="Their role in the workspace, which they join if need be.")] = None,
    active: Annotated[bool | None, typer.Option("--active/--inactive", help="Whether they can get in at all.")] = None,
    operator: Annotated[bool | None, typer.Option("--operator/--no-operator")] = None,
    within: WorkspaceName = "default",
    as_json: JsonFlag = False,
) -> None:
    """Change a user. This is the way back into a workspace whose admins are gone."""
    workspace = open_workspace(within)
    from django.db import transaction

    from editor.accounts.actors import server_actor
    from editor.accounts.services import checked_role
    from editor.members import memberships, users
    from editor.members.shapes import UserIn

    server = server_actor(workspace.pk)
    with transaction.atomic():
        user = users.change_user(server, name, UserIn(active=active, operator=operator))
        if role:
            memberships.put_member(server, user, checked_role(role.lower()))
    shown = users.show_user(users.find_user(server, name)).model_dump(mode="json", by_alias=True)
    show(shown, f"Changed {name}.", as_json=as_json)


def _password() -> str:
    if password := os.environ.get("FLOWYARD_PASSWORD"):
        return password
    if not sys.stdin.isatty():
        raise CommandError("no-password", "There is no terminal to ask for a password on. Set FLOWYARD_PASSWORD.")
    return str(typer.prompt("Password", hide_input=True, confirmation_prompt=True, err=True))


def create_token(
    user: str,
    agent: Annotated[bool, typer.Option("--agent", help="It can neither answer requests nor approve grants.")] = False,
    label: Annotated[str, typer.Option(help="What it is for, shown in lists.")] = "",
    scope: Annotated[
        list[str] | None,
        typer.Option(help="read, run, run:DEPLOYMENT, answer, edit, deploy or admin. May be repeated."),
    ] = None,
    expires: Annotated[str | None, typer.Option(metavar="DURATION", help="How long it lasts, such as 30d.")] = None,
    within: WorkspaceName = "default",
    as_json: JsonFlag = False,
) -> None:
    """Print a new token for a member. It cannot be shown again."""
    workspace = open_workspace(within)
    from editor.accounts import tokens

    token, text = tokens.create_token(
        workspace.pk,
        user,
        is_agent=agent,
        label=label,
        scopes=scope or (),
        expires_at=_after(expires) if expires else None,
    )
    show({"id": token.pk, "token": text, "username": user, "agent": agent}, text, as_json=as_json)


def _after(duration: str) -> datetime:
    from runtime.times import parse_duration

    try:
        return datetime.now(UTC) + timedelta(seconds=parse_duration(duration))
    except ValueError:
        raise CommandError("invalid-duration", f'"{duration}" is not a duration. Write it as 12h or 30d.') from None


def list_tokens(within: WorkspaceName = "default", as_json: JsonFlag = False) -> None:
    """List a workspace's tokens."""
    workspace = open_workspace(within)
    from editor.accounts.models import Token

    items = [
        {
            "id": token.pk,
            "username": token.membership.user.username,
            "label": token.label,
            "agent": token.is_agent,
            "scopes": token.scopes.split(),
            "expiresAt": token.expires_at and token.expires_at.isoformat(timespec="seconds"),
        }
        for token in Token.objects.in_workspace(workspace.pk).select_related("membership__user").order_by("id")
    ]
    show_list(items, ["id", "username", "label", "agent", "scopes", "expiresAt"], as_json=as_json)


def revoke_token(
    token_id: Annotated[int, typer.Argument(metavar="ID")], within: WorkspaceName = "default", as_json: JsonFlag = False
) -> None:
    """Stop a token from working, at once."""
    workspace = open_workspace(within)
    from editor.accounts import tokens
    from editor.accounts.actors import server_actor
    from editor.accounts.models import Token

    tokens.revoke_token(server_actor(workspace.pk), Token.objects.in_workspace(workspace.pk), token_id)
    show({"id": token_id}, f"Revoked token {token_id}.", as_json=as_json)
