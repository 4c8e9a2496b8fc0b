from typing import Any

from django import template
from django.core.exceptions import ValidationError

from editor.accounts.authentication import actor_for_user
from editor.accounts.choosing import COOKIE
from editor.inbox.models import Request
from editor.runs.models import Run

register = template.Library()

_LINKED_ROWS: dict[str, Any] = {"runs": Run, "inbox": Request}


@register.simple_tag(takes_context=True)
def page_workspace(context: template.RequestContext) -> str:
    """Where a page that is being opened works. A link to a run or a request leads to its own, for a member."""
    request = context.request
    linked = _workspace_of_row(*request.path.strip("/").partition("/")[::2])
    actor = linked and actor_for_user(request.user, named=linked)
    actor = actor or actor_for_user(request.user, preferred=request.COOKIES.get(COOKIE))
    return actor.workspace if actor else ""


def _workspace_of_row(kind: str, row_id: str) -> str | None:
    if not (row_id and kind in _LINKED_ROWS):
        return None
    try:
        rows = _LINKED_ROWS[kind].objects.filter(id=row_id)
    except ValidationError:
        return None
    return next(iter(rows.values_list("workspace__name", flat=True)), None)
