"""The one-time link that makes a new server's first admin."""

import secrets

from django.db import transaction
from django.utils.crypto import constant_time_compare

from editor.accounts.models import User, Workspace
from editor.accounts.roles import Role
from editor.accounts.services import create_user, default_workspace, has_admin

LINK_PREFIX = "accounts/first-admin/"


def link_path() -> str | None:
    """The same in every process and after a restart, until it is used."""
    workspace = default_workspace()
    if has_admin(workspace):
        return None
    unset = Workspace.objects.filter(pk=workspace.pk, first_admin_secret="")
    unset.update(first_admin_secret=secrets.token_urlsafe(32))
    return f"/{LINK_PREFIX}{default_workspace().first_admin_secret}/"


def is_open(secret: str) -> bool:
    workspace = default_workspace()
    return bool(secret) and constant_time_compare(secret, workspace.first_admin_secret) and not has_admin(workspace)


@transaction.atomic
def claim(secret: str, username: str, password: str) -> User | None:
    # Of several people who submit at once, the lock lets only the first find the link open.
    workspace = Workspace.objects.select_for_update().get(pk=default_workspace().pk)
    return create_user(workspace, username, password, Role.ADMIN) if is_open(secret) else None
