"""`flowyard workspaces`, `members`, `groups`, `invitations` and `audit`, through the API."""

import json
from itertools import islice
from typing import Annotated

import typer

from editor.cli.client import Client, path_of
from editor.cli.output import JsonFlag, show, show_list
from editor.cli.remote.common import Limit, family
from runtime.language.data import JsonObject

_ROLES = "viewer, approver, editor, deployer or admin."
Role = Annotated[str | None, typer.Option(help=_ROLES)]
Names = Annotated[str | None, typer.Option(metavar="A,B", help="The whole list, with commas between. '' is none.")]


def list_workspaces(as_json: JsonFlag = False) -> None:
    """Show the token's workspace."""
    show_list(Client().pages("/workspaces"), ["name", "title"], as_json=as_json)


def list_members(as_json: JsonFlag = False) -> None:
    """List the workspace's members."""
    columns = ["username", "email", "role", "groups", "isActive", "isOperator"]
    show_list(Client().pages("/members"), columns, as_json=as_json)


def list_groups(as_json: JsonFlag = False) -> None:
    """List the workspace's groups."""
    show_list(Client().pages("/groups"), ["name", "role", "members", "grants"], as_json=as_json)


def list_invitations(as_json: JsonFlag = False) -> None:
    """List the invitations that have not been used."""
    columns = ["id", "email", "role", "groups", "invitedBy", "expiresAt"]
    show_list(Client().pages("/invitations"), columns, as_json=as_json)


workspaces = family("Create and rename workspaces.", list_workspaces)
members = family("Change and remove members.", list_members)
groups = family("Make, change and delete groups.", list_groups)
invitations = family("Invite people to the workspace.", list_invitations)


def register(app: typer.Typer) -> None:
    families = {"workspaces": workspaces, "members": members, "groups": groups, "invitations": invitations}
    for name, commands in families.items():
        app.add_typer(commands, name=name)
    app.command()(audit)


@workspaces.command("create")
def create_workspace(title: str, as_json: JsonFlag = False) -> None:
    """Make a workspace, with you as its admin. For operators."""
    made = Client().send("POST", "/workspaces", {"title": title})
    text = f"Created {made['name']}. `flowyard token create USER --workspace {made['name']}` makes a token for it."
    show(made, text, as_json=as_json)


@workspaces.command()
def rename(title: str, as_json: JsonFlag = False) -> None:
    """Change the title of the token's workspace. Its name stays."""
    renamed = Client().send("PATCH", "/workspace", {"title": title})
    show(renamed, f"{renamed['name']} now has the title {renamed['title']}.", as_json=as_json)


@members.command("set")
def set_member(username: str, role: Role = None, groups: Names = None, as_json: JsonFlag = False) -> None:
    """Change a member's role or groups."""
    member = Client().send("PATCH", path_of("members", username), _given(role, groups=groups))
    show(member, f"{username} has the role {member['role']}.", as_json=as_json)


@members.command()
def remove(username: str, as_json: JsonFlag = False) -> None:
    """Remove a member, with their tokens."""
    Client().send("DELETE", path_of("members", username))
    show({"removed": username}, f"Removed {username}.", as_json=as_json)


@groups.command("create")
def create_group(
    name: str, role: Role = None, members: Names = None, grants: Names = None, as_json: JsonFlag = False
) -> None:
    """Make a group."""
    group = Client().send("POST", "/groups", {"name": name} | _given(role, members=members, grants=grants))
    show(group, f"Created the group {name}.", as_json=as_json)


@groups.command("set")
def set_group(
    name: str, role: Role = None, members: Names = None, grants: Names = None, as_json: JsonFlag = False
) -> None:
    """Change a group's role, members or grants."""
    group = Client().send("PATCH", path_of("groups", name), _given(role, members=members, grants=grants))
    show(group, f"Changed the group {name}.", as_json=as_json)


@groups.command()
def delete(name: str, as_json: JsonFlag = False) -> None:
    """Delete a group. Its members stay in the workspace."""
    Client().send("DELETE", path_of("groups", name))
    show({"deleted": name}, f"Deleted the group {name}.", as_json=as_json)


@invitations.command("create")
def invite(
    role: Annotated[str, typer.Option(help=_ROLES)],
    email: Annotated[str, typer.Option(help="Where the link is mailed, if mail is set up.")] = "",
    groups: Names = None,
    days: Annotated[int, typer.Option(help="How long the link lasts.")] = 7,
    as_json: JsonFlag = False,
) -> None:
    """Print a link that lets one person join."""
    made = Client().send("POST", "/invitations", {"email": email, "days": days} | _given(role, groups=groups))
    if email:
        failure = f"It was not mailed: {made['mailError'] or 'mail is not set up.'}"
        typer.echo(f"It was mailed to {email}." if made["mailed"] else failure, err=True)
    show(made, made["url"], as_json=as_json)


@invitations.command()
def revoke(invitation_id: Annotated[int, typer.Argument(metavar="ID")], as_json: JsonFlag = False) -> None:
    """Stop an invitation's link from working."""
    Client().send("DELETE", path_of("invitations", invitation_id))
    show({"revoked": invitation_id}, f"Revoked invitation {invitation_id}.", as_json=as_json)


def audit(
    by: Annotated[str | None, typer.Option(help="A username.")] = None,
    action: Annotated[str | None, typer.Option(help="Such as member.removed, or just member.")] = None,
    target: Annotated[str | None, typer.Option(help="Part of the name of what was changed.")] = None,
    since: Annotated[str | None, typer.Option(metavar="TIME", help="Such as 2027-01-31T00:00Z.")] = None,
    until: Annotated[str | None, typer.Option(metavar="TIME")] = None,
    limit: Limit = 50,
    as_json: JsonFlag = False,
) -> None:
    """List the workspace's audit log, latest first."""
    entries = islice(Client().pages("/audit", by=by, action=action, target=target, since=since, until=until), limit)
    items = entries if as_json else (entry | {"details": _in_a_line(entry["details"])} for entry in entries)
    show_list(items, ["at", "by", "via", "action", "target", "details"], as_json=as_json)


def _in_a_line(details: JsonObject) -> str:
    return " ".join(f"{name}={json.dumps(value, ensure_ascii=False)}" for name, value in details.items())


def _given(role: str | None, **lists: str | None) -> JsonObject:
    named = {field: text.replace(",", " ").split() for field, text in lists.items() if text is not None}
    return {"role": role and role.lower(), **named}
