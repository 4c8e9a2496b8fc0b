from django.db.models import QuerySet

from editor.accounts.actors import Actor
from editor.accounts.models import Group, Membership
from editor.accounts.names import require_free_group_name
from editor.audit.log import record
from editor.members.managing import as_admin, named
from editor.members.shapes import GroupChangeIn, GroupIn, GroupOut
from editor.rest.problems import not_found


def groups_of(actor: Actor) -> QuerySet[Group]:
    return Group.objects.visible_to(actor).prefetch_related("members__user")


def show_group(group: Group) -> GroupOut:
    members = sorted(member.user.username for member in group.members.all())
    return GroupOut(name=group.name, role=group.role, members=members, grants=group.grants.split())


def create_group(actor: Actor, wanted: GroupIn) -> GroupOut:
    with as_admin(actor):
        require_free_group_name(actor.workspace_id, wanted.name)
        made = _store(actor, Group(workspace_id=actor.workspace_id, name=wanted.name), wanted)
        record(actor, "group.created", wanted.name, **made.model_dump(exclude={"name"}))
        return made


def change_group(actor: Actor, name: str, change: GroupChangeIn) -> GroupOut:
    with as_admin(actor):
        group = _find(actor, name)
        before, after = show_group(group), _store(actor, group, change)
        if changed := {field: value for field, value in after if value != getattr(before, field)}:
            record(actor, "group.changed", name, **changed)
        return after


def delete_group(actor: Actor, name: str) -> None:
    with as_admin(actor):
        _find(actor, name).delete()
        record(actor, "group.deleted", name)


def _find(actor: Actor, name: str) -> Group:
    if (group := groups_of(actor).filter(name=name).first()) is None:
        raise not_found("group", name)
    return group


def _store(actor: Actor, group: Group, change: GroupChangeIn) -> GroupOut:
    group.role = change.role or group.role
    group.grants = group.grants if change.grants is None else "\n".join(change.grants)
    group.save()
    if change.members is not None:
        group.members.set(named(Membership.objects.visible_to(actor), "user__username", change.members, "member"))
    return show_group(_find(actor, group.name))
