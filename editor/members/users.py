"""Accounts, which belong to the server and not to a workspace. Only operators manage them."""

from contextlib import ExitStack
from dataclasses import replace

from django.db import transaction
from django.db.models import QuerySet

from editor.accounts.actors import Actor
from editor.accounts.models import User
from editor.accounts.services import default_workspace, require_operator
from editor.audit.log import record_in
from editor.members.managing import changing_access, lock_workspace
from editor.members.shapes import UserIn, UserOut
from editor.rest.problems import Refusal


def all_users(actor: Actor) -> QuerySet[User]:
    require_operator(actor)
    return User.objects.prefetch_related("memberships__workspace")


def find_user(actor: Actor, username: str) -> User:
    if (user := all_users(actor).filter(username=username).first()) is None:
        raise Refusal(404, "not-found", f'There is no user "{username}".')
    return user


def show_user(user: User) -> UserOut:
    workspaces = sorted(member.workspace.name for member in user.memberships.all())
    return UserOut.model_validate(vars(user) | {"is_operator": user.is_superuser, "workspaces": workspaces})


@transaction.atomic
def change_user(actor: Actor, username: str, change: UserIn) -> User:
    """Users are made inactive and never deleted, so that a name in a run's history stays theirs."""
    lock_workspace(default_workspace().pk)  # Operators take turns, or each could demote the other.
    user = find_user(actor, username)
    was_operator = user.is_active and user.is_superuser
    workspace_ids = sorted(member.workspace_id for member in user.memberships.all())
    with ExitStack() as changes:
        for workspace_id in workspace_ids:
            changes.enter_context(changing_access(replace(actor, workspace_id=workspace_id)))
        for action in _apply(user, change):
            record_in({*workspace_ids, actor.workspace_id}, actor, action, username)
    if was_operator and not User.objects.filter(is_active=True, is_superuser=True).exists():
        raise Refusal(409, "last-operator", "The server would be left without an operator. Appoint another first.")
    return user


def _apply(user: User, change: UserIn) -> list[str]:
    actions = []
    if change.active is not None and change.active != user.is_active:
        user.is_active = change.active
        actions.append("user.activated" if user.is_active else "user.deactivated")
    if change.operator is not None and change.operator != user.is_superuser:
        user.is_superuser = change.operator
        actions.append("user.made-operator" if user.is_superuser else "user.no-longer-operator")
    user.save(update_fields=["is_active", "is_superuser"])
    return actions
