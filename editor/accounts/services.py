from django.contrib.auth.password_validation import validate_password
from django.core.exceptions import ValidationError
from django.db import transaction

from editor.accounts.models import DEFAULT_WORKSPACE, Membership, User, Workspace
from editor.accounts.roles import Role
from editor.problems import Refusal


def default_workspace() -> Workspace:
    return Workspace.objects.get_or_create(name=DEFAULT_WORKSPACE)[0]


def has_admin(workspace: Workspace) -> bool:
    return Membership.objects.in_workspace(workspace.pk).filter(role=Role.ADMIN).exists()


@transaction.atomic
def create_user(
    workspace: Workspace, username: str, password: str, role: str, *, email: str = "", is_operator: bool = False
) -> User:
    """The default workspace's first admin is always an operator, or the server would have none."""
    if role not in Role.values:
        raise Refusal(422, "unknown-role", f'There is no role "{role}". Choose from {", ".join(Role.values)}.')
    # Without the lock, two admins made at once would each be the first.
    Workspace.objects.select_for_update().get(pk=workspace.pk)
    is_first_admin = role == Role.ADMIN and workspace.name == DEFAULT_WORKSPACE and not has_admin(workspace)
    user = User(username=username, email=email, is_superuser=is_operator or is_first_admin)
    _set_password_and_validate(user, password)
    user.save()
    Membership.objects.create(workspace=workspace, user=user, role=role)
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
