"""Users, groups and roles are named in the same lists, so one must never pass for another."""

from editor.accounts.models import Group, Membership
from editor.accounts.roles import Role
from editor.audit.models import AuditEntry
from editor.rest.problems import Refusal


def require_free_username(name: str) -> None:
    """For a name that its bearer chooses."""
    if name.lower() in Role.values or Group.objects.filter(name=name).exists():
        raise Refusal(409, "name-taken", f'"{name}" is the name of a role or a group. Choose another.')


def require_may_join(workspace_id: int, username: str) -> None:
    # Workflows and deployments may still name a group that was deleted.
    deleted = AuditEntry.objects.in_workspace(workspace_id).filter(action="group.deleted", target=username)
    if Group.objects.in_workspace(workspace_id).filter(name=username).exists() or deleted.exists():
        detail = f'"{username}" is or was the name of a group in this workspace, so no member can have it.'
        raise Refusal(409, "name-taken", detail)


def require_free_group_name(workspace_id: int, name: str) -> None:
    members = Membership.objects.in_workspace(workspace_id).filter(user__username=name)
    if name in Role.values or members.exists() or Group.objects.in_workspace(workspace_id).filter(name=name).exists():
        raise Refusal(409, "name-taken", f'"{name}" is the name of a role, a member or a group. Choose another.')
