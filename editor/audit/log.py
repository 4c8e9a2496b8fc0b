"""Writing the audit log. Call these inside the transaction that makes the change.

An action is `noun.what-happened`, its target is the thing's name, and details are names and numbers: never a secret,
a document or a run's data.
"""

from collections.abc import Iterable
from dataclasses import replace
from datetime import timedelta

from django.db.models import Model
from django.utils import timezone
from django.utils.text import slugify

from editor.accounts.actors import Actor
from editor.accounts.models import User
from editor.accounts.roles import Role
from editor.audit.models import AuditEntry
from runtime.language.data import Json

SITTING = timedelta(minutes=30)


def record(actor: Actor, action: str, target: object = "", /, **details: Json) -> None:
    AuditEntry.objects.create(**_subject(actor, action, target), details=details)


def record_once(actor: Actor, action: str, target: object, /, **details: Json) -> None:
    """For what repeats, such as autosaves: one entry stands for the half hour that it begins."""
    if not AuditEntry.objects.filter(**_subject(actor, action, target), at__gt=timezone.now() - SITTING).exists():
        record(actor, action, target, **details)


def record_in(workspace_ids: Iterable[int], actor: Actor, action: str, target: object, /, **details: Json) -> None:
    for workspace_id in workspace_ids:
        record(replace(actor, workspace_id=workspace_id), action, target, **details)


def record_for_user(user: User, action: str, /, **details: Json) -> None:
    """What someone did to their own account, in each of their workspaces."""
    person = Actor(0, user.pk, user.username, Role.VIEWER)
    record_in(user.memberships.values_list("workspace_id", flat=True), person, action, user.username, **details)


def noun_of(model: type[Model]) -> str:
    return slugify(str(model._meta.verbose_name))


def _subject(actor: Actor, action: str, target: object) -> dict[str, object]:
    return {
        "workspace_id": actor.workspace_id,
        "by": actor.username,
        "via": _via(actor),
        "token": actor.token_id,
        "action": action,
        "target": str(target).replace("\0", "")[:255],
    }


def _via(actor: Actor) -> str:
    if actor.is_server:
        return "server"
    return "agent" if actor.is_agent else "token" if actor.token_id else "browser"
