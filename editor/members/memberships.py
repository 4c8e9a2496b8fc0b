from django.db.models import QuerySet

from editor.accounts.actors import Actor
from editor.accounts.models import Group, Membership, User
from editor.accounts.names import require_may_join
from editor.accounts.roles import Role
from editor.accounts.services import is_operator
from editor.audit.log import record
from editor.members.managing import as_admin, changing_access, named
from editor.members.shapes import MemberIn
from editor.rest.problems import Refusal, not_found
from runtime.language.data import JsonObject


def members_of(actor: Actor) -> QuerySet[Membership]:
    return Membership.objects.visible_to(actor).select_related("user").prefetch_related("groups")


def change_member(actor: Actor, username: str, change: MemberIn) -> Membership:
    with as_admin(actor):
        member = _manageable(actor, username)
        changed: JsonObject = {}
        if change.role not in (None, member.role):
            changed |= {"role": change.role, "was": member.role}
            members_of(actor).filter(pk=member.pk).update(role=change.role)
        if change.groups is not None and set(change.groups) != {group.name for group in member.groups.all()}:
            changed["groups"] = sorted(set(change.groups))
            member.groups.set(named(Group.objects.visible_to(actor), "name", change.groups, "group"))
        if changed:
            record(actor, "member.changed", username, **changed)
        return members_of(actor).get(pk=member.pk)


def remove_member(actor: Actor, username: str) -> None:
    """Their tokens go too. Anyone may remove themselves."""
    if is_leaving := username == actor.username:
        actor.require_person("leave a workspace")
        actor.require_scope("admin")
    with changing_access(actor) if is_leaving else as_admin(actor):
        _manageable(actor, username).delete()
        record(actor, "member.left" if is_leaving else "member.removed", username)


def put_member(server: Actor, user: User, role: Role) -> None:
    """Without an invitation, so only for commands on the server."""
    with as_admin(server):
        if members_of(server).filter(user=user).exists():
            change_member(server, user.username, MemberIn(role=role))
            return
        require_may_join(server.workspace_id, user.username)
        Membership.objects.create(workspace_id=server.workspace_id, user=user, role=role)
        record(server, "member.added", user.username, role=role)


def _manageable(actor: Actor, username: str) -> Membership:
    if (member := members_of(actor).filter(user__username=username).first()) is None:
        raise not_found("member", username)
    if member.user.is_superuser and not is_operator(actor):
        raise Refusal(403, "forbidden", f"{username} is an operator, whose access only an operator may change.")
    return member
