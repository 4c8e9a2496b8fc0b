"""What every change of access shares: taking turns, and leaving the workspace in good order."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import TypeVar

from django.db import transaction
from django.db.models import Model, QuerySet

from editor.accounts.actors import Actor
from editor.accounts.authentication import actor_for_member
from editor.accounts.models import Membership, Workspace
from editor.accounts.roles import Role
from editor.audit.log import record
from editor.members.models import Invitation
from editor.rest.problems import Refusal

Row = TypeVar("Row", bound=Model)


@contextmanager
def as_admin(actor: Actor) -> Iterator[None]:
    require_manager(actor)
    with changing_access(actor):
        if not (actor.is_server or _is_admin(actor.workspace_id, actor.user_id)):
            raise Refusal(403, "forbidden", "You are no longer an admin of this workspace.")
        yield


def require_manager(actor: Actor) -> None:
    actor.require(Role.ADMIN)
    # It could otherwise make itself an account that answers requests.
    actor.require_person("change who has access")


@contextmanager
def changing_access(actor: Actor) -> Iterator[None]:
    """The lock keeps two admins from each removing the other."""
    with transaction.atomic():
        workspace = lock_workspace(actor.workspace_id)
        had_admin = _has_own_admin(workspace)
        yield
        if had_admin and not _has_own_admin(workspace):
            detail = f'"{workspace}" would be left without an admin. Give someone else that role first.'
            raise Refusal(409, "last-admin", detail)
        _withdraw_invitations_of_former_admins(actor)


def lock_workspace(workspace_id: int) -> Workspace:
    return Workspace.objects.select_for_update(no_key=True).get(pk=workspace_id)


def named(rows: QuerySet[Row], field: str, names: Collection[str], noun: str) -> QuerySet[Row]:
    found = rows.filter(**{f"{field}__in": names})
    if unknown := set(names) - set(found.values_list(field, flat=True)):
        raise Refusal(422, "unknown-name", f'There is no {noun} "{min(unknown)}" in this workspace.')
    return found


def _has_own_admin(workspace: Workspace) -> bool:
    return Membership.objects.in_workspace(workspace.pk).filter(role=Role.ADMIN, user__is_active=True).exists()


def _is_admin(workspace_id: int, user_id: int) -> bool:
    person = actor_for_member(workspace_id, user_id)
    return person is not None and person.has_role(Role.ADMIN)


def _withdraw_invitations_of_former_admins(actor: Actor) -> None:
    """They have seen the links, and could let themselves back in."""
    invitations = Invitation.objects.visible_to(actor)
    inviters = set(invitations.values_list("invited_by", flat=True))
    former = [user_id for user_id in inviters if not _is_admin(actor.workspace_id, user_id)]
    for invitation in invitations.filter(invited_by__in=former):
        record(actor, "invitation.revoked", invitation, reason="Its author is no longer an admin.")
        invitation.delete()
