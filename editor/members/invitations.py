"""One-time links that make whoever opens them a member."""

import asyncio
import secrets
from datetime import timedelta

from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils import timezone

from editor.accounts.actors import Actor
from editor.accounts.models import Group, Membership, User, token_digest
from editor.accounts.names import require_may_join
from editor.accounts.roles import Role
from editor.audit.log import record
from editor.inbox.notifying import channels
from editor.members.managing import as_admin, lock_workspace, named
from editor.members.models import Invitation
from editor.members.shapes import InvitationIn
from editor.rest.problems import Refusal, not_found

MOST_INVITATIONS = 200
_REMEMBERED = "invitation"


def path_of(secret: str) -> str:
    return f"/invitations/{secret}/"


def invitations_of(actor: Actor) -> QuerySet[Invitation]:
    actor.require(Role.ADMIN)
    return Invitation.objects.visible_to(actor).select_related("invited_by").prefetch_related("groups")


def invite(actor: Actor, wanted: InvitationIn) -> tuple[Invitation, str]:
    """The invitation, and its secret, which cannot be had again."""
    secret = secrets.token_urlsafe(32)
    with as_admin(actor):
        _make_room(actor, wanted.email)
        invitation = Invitation.objects.create(
            workspace_id=actor.workspace_id,
            digest=token_digest(secret),
            email=wanted.email,
            role=wanted.role,
            invited_by_id=actor.user_id,
            expires_at=timezone.now() + timedelta(days=wanted.days),
        )
        invitation.groups.set(named(Group.objects.visible_to(actor), "name", wanted.groups, "group"))
        record(actor, "invitation.created", invitation, role=wanted.role, groups=wanted.groups)
    return invitation, secret


def _make_room(actor: Actor, email: str) -> None:
    if email:
        if member := Membership.objects.visible_to(actor).filter(user__email__iexact=email).first():
            raise Refusal(409, "already-member", f"{email} is the address of {member.user}, who is a member already.")
        invitations_of(actor).filter(email__iexact=email).delete()
    if invitations_of(actor).count() >= MOST_INVITATIONS:
        raise Refusal(409, "too-many", f"A workspace may have {MOST_INVITATIONS} unused invitations. Revoke some.")


def mail(invitation: Invitation, url: str) -> str | None:
    """Gives why it was not delivered."""
    subject = f"{invitation.invited_by} invites you to {invitation.workspace} on Flowyard"
    body = (
        f"{subject}, with the role {invitation.role}.\n\n{url}\n\n"
        f"The link works once, until {invitation.expires_at:%Y-%m-%d %H:%M} UTC. "
        "If you did not expect it, you can ignore it.\n"
    )
    return asyncio.run(channels.mail(invitation.email, subject, body, f"invitation-{invitation.digest}"))


def revoke(actor: Actor, invitation_id: int) -> None:
    with as_admin(actor):
        if (invitation := invitations_of(actor).filter(id=invitation_id).first()) is None:
            raise not_found("invitation", invitation_id)
        record(actor, "invitation.revoked", invitation)
        invitation.delete()


def find_open(secret: str) -> Invitation | None:
    return _open(token_digest(secret))


def accept(secret: str, user: User) -> None:
    _accept(token_digest(secret), user)


def _open(digest: str) -> Invitation | None:
    invitations = Invitation.objects.select_related("workspace", "invited_by")
    return invitations.filter(digest=digest, expires_at__gt=timezone.now()).first()


@transaction.atomic
def _accept(digest: str, user: User) -> None:
    """Someone who is a member already stays as they are, and does not use the link up."""
    if invitation := _open(digest):
        lock_workspace(invitation.workspace_id)
    if (invitation := _open(digest)) is None:
        raise Refusal(410, "invitation-gone", "This invitation was used or revoked, or has expired. Ask for a new one.")
    workspace_id, role = invitation.workspace_id, invitation.role
    if not Membership.objects.in_workspace(workspace_id).filter(user=user).exists():
        require_may_join(workspace_id, user.username)
        Membership.objects.create(workspace_id=workspace_id, user=user, role=role).groups.set(invitation.groups.all())
        facts = {"role": role, "invitation": str(invitation), "invitedBy": invitation.invited_by.username}
        record(Actor(workspace_id, user.pk, user.username, role), "member.joined", user.username, **facts)
        invitation.delete()


def remember(request: HttpRequest, secret: str) -> None:
    """Lets this session sign up. Only the digest is kept, since sessions are in the database too."""
    request.session[_REMEMBERED] = token_digest(secret)


def pending(request: HttpRequest) -> Invitation | None:
    return _open(request.session.get(_REMEMBERED, ""))


def accept_pending(request: HttpRequest, user: User) -> None:
    """Call it in the transaction that saves the new user, so that one link never makes two accounts."""
    _accept(request.session.get(_REMEMBERED, ""), user)
