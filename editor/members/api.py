from functools import partial

from django.conf import settings
from django.db.models import F
from ninja import Path, Router

from editor.accounts import tokens
from editor.accounts.actors import Actor
from editor.accounts.api import show_token
from editor.accounts.authentication import ApiRequest
from editor.accounts.models import Membership, Token, Workspace
from editor.accounts.roles import Role
from editor.members import groups, invitations, memberships, shapes, users, workspaces
from editor.members.managing import require_manager
from editor.members.models import Invitation
from editor.rest.paging import Page, paginate
from editor.rest.shapes import Text
from providers.mail.settings import mail_is_configured
from runtime.language.data import JsonObject

router = Router(tags=["members"], by_alias=True)


@router.get("/workspaces", response=Page[shapes.WorkspaceOut])
def list_workspaces(request: ApiRequest, cursor: str | None = None) -> Page[shapes.WorkspaceOut]:
    """Those that the caller is a member of. A token sees only its own."""
    return paginate(workspaces.workspaces_of(request.actor), cursor, order=["name"], show=_show_workspace)


@router.post("/workspaces", response={201: shapes.WorkspaceOut})
def create_workspace(request: ApiRequest, body: shapes.WorkspaceIn) -> shapes.WorkspaceOut:
    """For operators. The caller becomes its admin."""
    return _show_workspace(workspaces.create_workspace(request.actor, body.title))


@router.patch("/workspace", response=shapes.WorkspaceOut)
def rename_workspace(request: ApiRequest, body: shapes.WorkspaceIn) -> shapes.WorkspaceOut:
    return _show_workspace(workspaces.rename_workspace(request.actor, body.title))


@router.get("/workspace/tokens", response=Page[shapes.MemberTokenOut])
def list_member_tokens(request: ApiRequest, cursor: str | None = None) -> Page[JsonObject]:
    """Every member's, latest first."""
    request.actor.require(Role.ADMIN)
    rows = Token.objects.visible_to(request.actor).annotate(username=F("membership__user__username"))
    return paginate(rows, cursor, order=["-id"], show=show_token)


@router.delete("/workspace/tokens/{int:token_id}", response={204: None})
def revoke_member_token(request: ApiRequest, token_id: int) -> None:
    require_manager(request.actor)
    tokens.revoke_token(request.actor, Token.objects.visible_to(request.actor), token_id)


@router.get("/members", response=Page[shapes.MemberOut])
def list_members(request: ApiRequest, cursor: str | None = None) -> Page[shapes.MemberOut]:
    rows = memberships.members_of(request.actor).annotate(username=F("user__username"))
    return paginate(rows, cursor, order=["username"], show=partial(_show_member, request.actor))


@router.patch("/members/{username}", response=shapes.MemberOut)
def change_member(request: ApiRequest, username: Path[Text], body: shapes.MemberIn) -> shapes.MemberOut:
    return _show_member(request.actor, memberships.change_member(request.actor, username, body))


@router.delete("/members/{username}", response={204: None})
def remove_member(request: ApiRequest, username: Path[Text]) -> None:
    """Deletes their tokens too. Anyone may remove themselves, except the last admin."""
    memberships.remove_member(request.actor, username)


@router.get("/groups", response=Page[shapes.GroupOut])
def list_groups(request: ApiRequest, cursor: str | None = None) -> Page[shapes.GroupOut]:
    return paginate(groups.groups_of(request.actor), cursor, order=["name"], show=groups.show_group)


@router.post("/groups", response={201: shapes.GroupOut})
def create_group(request: ApiRequest, body: shapes.GroupIn) -> shapes.GroupOut:
    return groups.create_group(request.actor, body)


@router.patch("/groups/{group}", response=shapes.GroupOut)
def change_group(request: ApiRequest, group: Path[Text], body: shapes.GroupChangeIn) -> shapes.GroupOut:
    return groups.change_group(request.actor, group, body)


@router.delete("/groups/{group}", response={204: None})
def delete_group(request: ApiRequest, group: Path[Text]) -> None:
    groups.delete_group(request.actor, group)


@router.get("/invitations", response=Page[shapes.InvitationOut])
def list_invitations(request: ApiRequest, cursor: str | None = None) -> Page[JsonObject]:
    """The unused ones, latest first."""
    return paginate(invitations.invitations_of(request.actor), cursor, order=["-id"], show=_show_invitation)


@router.post("/invitations", response={201: shapes.NewInvitationOut})
def create_invitation(request: ApiRequest, body: shapes.InvitationIn) -> JsonObject:
    """Replaces an earlier one for the same address. The link is mailed if there is an address and mail is set up."""
    invitation, secret = invitations.invite(request.actor, body)
    url = (settings.PUBLIC_URL or request.build_absolute_uri("/").rstrip("/")) + invitations.path_of(secret)
    is_for_mail = bool(invitation.email) and mail_is_configured()
    error = invitations.mail(invitation, url) if is_for_mail else None
    return _show_invitation(invitation) | {"url": url, "mailed": is_for_mail and not error, "mail_error": error}


@router.delete("/invitations/{int:invitation_id}", response={204: None})
def revoke_invitation(request: ApiRequest, invitation_id: int) -> None:
    invitations.revoke(request.actor, invitation_id)


@router.get("/users", response=Page[shapes.UserOut])
def list_users(request: ApiRequest, cursor: str | None = None) -> Page[shapes.UserOut]:
    """For operators: every account on the server."""
    return paginate(users.all_users(request.actor), cursor, order=["username"], show=users.show_user)


@router.patch("/users/{username}", response=shapes.UserOut)
def change_user(request: ApiRequest, username: Path[Text], body: shapes.UserIn) -> shapes.UserOut:
    """For operators."""
    return users.show_user(users.change_user(request.actor, username, body))


def _show_workspace(workspace: Workspace) -> shapes.WorkspaceOut:
    return shapes.WorkspaceOut(name=workspace.name, title=str(workspace))


def _show_member(actor: Actor, member: Membership) -> shapes.MemberOut:
    return shapes.MemberOut(
        username=member.user.username,
        email=member.user.email if actor.has_role(Role.ADMIN) else None,
        role=member.role,
        groups=sorted(group.name for group in member.groups.all()),
        is_active=member.user.is_active,
        is_operator=member.user.is_superuser,
    )


def _show_invitation(invitation: Invitation) -> JsonObject:
    names = sorted(group.name for group in invitation.groups.all())
    return vars(invitation) | {"groups": names, "invited_by": invitation.invited_by.username}
