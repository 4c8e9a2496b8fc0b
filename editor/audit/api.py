from datetime import datetime
from functools import partial
from typing import Any, Literal

from django.db.models import Q, QuerySet
from django.http import StreamingHttpResponse
from ninja import Query, Router
from pydantic import BaseModel, Field

from editor.accounts.actors import Actor
from editor.accounts.authentication import ApiRequest
from editor.accounts.roles import Role
from editor.audit.models import AuditEntry
from editor.inbox.shapes import Moment
from editor.rest import exports
from editor.rest.paging import Page, paginate
from editor.rest.shapes import Out, Text

router = Router(tags=["audit"], by_alias=True)


class AuditSearchIn(BaseModel):
    by: Text | None = Field(None, description="A username.")
    action: Text | None = Field(None, description="An action such as `member.removed`, or a noun such as `member`.")
    target: Text | None = Field(None, description="Part of the name of what was changed.")
    since: Moment | None = None
    until: Moment | None = None


class AuditEntryOut(Out):
    id: int
    at: datetime
    by: str = Field(description="Empty for a command on the server.")
    via: Literal["browser", "token", "agent", "server"]
    token: int | None = Field(description="The id of the token that was used.")
    action: str
    target: str
    details: dict[str, Any]


class AuditChoicesOut(Out):
    actions: list[str]
    people: list[str]


@router.get("/audit", response=Page[AuditEntryOut])
def list_audit_entries(
    request: ApiRequest, search: Query[AuditSearchIn], cursor: str | None = None
) -> Page[AuditEntryOut]:
    """Changes, deployments and decisions, latest first."""
    return _page(_matching(request.actor, search), cursor)


@router.get("/audit/export", openapi_extra=exports.A_FILE)
def export_audit_entries(
    request: ApiRequest, search: Query[AuditSearchIn], format: exports.Format = "csv"
) -> StreamingHttpResponse:
    return exports.as_file("audit-log", format, AuditEntryOut, partial(_page, _matching(request.actor, search)))


@router.get("/audit/choices", response=AuditChoicesOut)
def list_audit_choices(request: ApiRequest) -> AuditChoicesOut:
    """What there is to filter by."""
    entries = _entries(request.actor)
    return AuditChoicesOut(
        actions=sorted(entries.values_list("action", flat=True).distinct()),
        people=sorted(entries.exclude(by="").values_list("by", flat=True).distinct()),
    )


def _entries(actor: Actor) -> QuerySet[AuditEntry]:
    actor.require(Role.ADMIN)
    return AuditEntry.objects.visible_to(actor)


def _matching(actor: Actor, search: AuditSearchIn) -> QuerySet[AuditEntry]:
    wanted = {"by": search.by, "target__icontains": search.target, "at__gte": search.since, "at__lt": search.until}
    action = Q(action=search.action) | Q(action__startswith=f"{search.action}.") if search.action else Q()
    return _entries(actor).filter(action, **{name: value for name, value in wanted.items() if value})


def _page(entries: QuerySet[AuditEntry], cursor: str | None) -> Page[AuditEntryOut]:
    return paginate(entries, cursor, order=["-id"], show=AuditEntryOut.model_validate)
