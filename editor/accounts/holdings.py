"""The grants that a person holds, which a workflow may ask of its creator or its invoker."""

from fnmatch import fnmatchcase

from editor.accounts.authentication import actor_for_member
from editor.accounts.models import Group, User
from editor.accounts.roles import Role


def holds(workspace_id: int, username: str, grant: str) -> bool:
    user_id = User.objects.filter(username=username).values_list("id", flat=True).first()
    person = actor_for_member(workspace_id, user_id) if user_id else None
    if person is None or person.has_role(Role.ADMIN):
        return person is not None
    lists = Group.objects.in_workspace(workspace_id).filter(name__in=person.groups).values_list("grants", flat=True)
    return any(fnmatchcase(grant, pattern) for listed in lists for pattern in listed.split())
