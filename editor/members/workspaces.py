from itertools import chain, count

from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.utils.text import slugify

from editor.accounts.actors import Actor
from editor.accounts.models import Membership, Workspace
from editor.accounts.roles import Role
from editor.accounts.services import require_operator
from editor.audit.log import record, record_in
from editor.members.managing import lock_workspace
from editor.rest.problems import Refusal


def workspaces_of(actor: Actor) -> QuerySet[Workspace]:
    """A token belongs to one, and learns of no other."""
    own = Workspace.objects.filter(pk__in=Membership.objects.filter(user=actor.user_id).values("workspace"))
    return own.filter(pk=actor.workspace_id) if actor.token_id else own


@transaction.atomic
def create_workspace(actor: Actor, title: str) -> Workspace:
    require_operator(actor)
    try:
        workspace = Workspace.objects.create(name=_free_name(title), title=title)
    except IntegrityError:
        raise Refusal(409, "name-taken", "A workspace of that name was made just now. Try again.") from None
    Membership.objects.create(workspace=workspace, user_id=actor.user_id, role=Role.ADMIN)
    record_in([workspace.pk], actor, "workspace.created", workspace.name, title=title)
    return workspace


@transaction.atomic
def rename_workspace(actor: Actor, title: str) -> Workspace:
    actor.require(Role.ADMIN)
    workspace = lock_workspace(actor.workspace_id)
    if title != str(workspace):
        record(actor, "workspace.renamed", workspace.name, title=title, was=str(workspace))
        workspace.title = title
        workspace.save(update_fields=["title"])
    return workspace


def _free_name(title: str) -> str:
    stem = slugify(title)[:40].strip("-_") or "workspace"
    taken = set(Workspace.objects.filter(name__startswith=stem).values_list("name", flat=True))
    return next(name for name in chain([stem], (f"{stem}-{n}" for n in count(2))) if name not in taken)
