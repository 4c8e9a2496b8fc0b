from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.db import transaction

from editor.accounts.actors import Actor, server_actor
from editor.accounts.models import DEFAULT_WORKSPACE, Membership, User, Workspace
from editor.accounts.roles import Role
from editor.audit.log import record
from editor.rest.problems import Refusal


def default_workspace() -> Workspace:
    return Workspace.objects.get_or_create(name=DEFAULT_WORKSPACE)[0]


def is_operator(actor: Actor) -> bool:
    return actor.is_server or User.objects.filter(pk=actor.user_id, is_superuser=True).exists()


def require_operator(actor: Actor) -> None:
    """For what concerns the whole server, which being the admin of a workspace gives no right to."""
    if not is_operator(actor):
        raise Refusal(403, "forbidden", f"Only the server's operator may do this, and {actor.username} is not one.")
    actor.require_scope("admin")
    actor.require_person("act as the operator")


def checked_role(role: str) -> Role:
    if role not in Role.values:
        raise Refusal(422, "unknown-role", f'There is no role "{role}". Choose from {", ".join(Role.values)}.')
    return Role(role)


def has_admin(workspace: Workspace) -> bool:
    return Membership.objects.in_workspace(workspace.pk).filter(role=Role.ADMIN).exists()


@transaction.atomic
def create_user(
    workspace: Workspace, username: str, password: str, role: str, *, email: str = "", is_operator: bool = False
) -> User:
    """The default workspace's first admin is always an operator, or the server would have none."""
    checked_role(role)
    # Without the lock, two admins made at once would each be the first.
    Workspace.objects.select_for_update().get(pk=workspace.pk)
    is_first_admin = role == Role.ADMIN and workspace.name == DEFAULT_WORKSPACE and not has_admin(workspace)
    user = User(username=username, email=email, is_superuser=is_operator or is_first_admin)
    _set_password_and_validate(user, password)
    user.save()
    Membership.objects.create(workspace=workspace, user=user, role=role)
    facts = {"operator": True} if user.is_superuser else {}
    record(server_actor(workspace.pk), "member.added", user.username, role=role, **facts)
    if is_first_admin:
        Workspace.objects.filter(pk=workspace.pk).update(first_admin_secret="")
    return user


def _set_password_and_validate(user: User, password: str) -> None:
    try:
        validate_password(password, user)
        user.set_password(password)
        user.full_clean()
    except ValidationError as error:
        raise Refusal(422, "invalid-user", " ".join(error.messages)) from error
