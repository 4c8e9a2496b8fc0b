"""Finding requests. Every list is one query."""

import json
from collections.abc import Iterable
from dataclasses import dataclass
from uuid import UUID

from django.db.models import Count, F, Q, QuerySet, Value
from django.db.models.functions import StrIndex
from django.db.models.lookups import GreaterThan

from editor.accounts.actors import Actor
from editor.accounts.roles import Role
from editor.inbox.models import Request
from editor.inbox.shapes import CountsOut, SearchIn
from editor.rest.problems import not_found
from editor.workflows.searching import folded
from runtime.language.data import JsonObject


@dataclass(frozen=True, slots=True)
class Origin:
    """The run that a request comes from."""

    workflow: str
    summary: JsonObject
    version: int | None
    deployment: str | None
    run_status: str

    @property
    def title(self) -> str:
        return str(self.summary.get("title") or self.workflow)

    @property
    def is_test(self) -> bool:
        return self.version is None


_ORIGIN = {
    "workflow": F("run__workflow__name"),
    "summary": F("run__workflow__summary"),
    "version": F("run__version__number"),
    "deployment": F("run__deployment__name"),
    "run_status": F("run__status"),
}


def with_origin(requests: QuerySet[Request]) -> QuerySet[Request]:
    return requests.defer("search_text").annotate(**_ORIGIN)


def origin_of(request: Request) -> Origin:
    """Of a request that came through `with_origin`."""
    return Origin(*(getattr(request, name) for name in _ORIGIN))


def find_request(actor: Actor, request_id: UUID, *, lock: bool = False) -> Request:
    found = with_origin(Request.objects.visible_to(actor)).filter(id=request_id)
    if (request := (found.select_for_update(of=("self",)) if lock else found).first()) is None:
        raise not_found("request", request_id)
    return request


def search_requests(actor: Actor, search: SearchIn) -> tuple[QuerySet[Request], list[str]]:
    """With the fields to sort by."""
    wanted = {
        "run_id": search.run,
        "kind": search.kind,
        "run__workflow__name": search.workflow,
        "run__deployment__name": search.deployment,
        "due_at__lte": search.due_before,
    }
    requests = with_origin(Request.objects.visible_to(actor)).filter(
        {"mine": _waits_for(actor), "groups": _for_groups_of(actor), "all": Q()}[search.view],
        _names_any("assignees", [search.assignee] if search.assignee else []),
        *(Q(search_text__contains=word) for word in folded(search.q).split()),
        **{name: value for name, value in wanted.items() if value},
    )
    if search.status == "open":
        requests, order, default = requests.filter(status="open"), ["created_at", "seq", "id"], "oldest"
    else:
        requests, order, default = requests.filter(closed_at__isnull=False), ["closed_at", "id"], "newest"
    return requests, order if (search.order or default) == "oldest" else [f"-{field}" for field in order]


def count_open(actor: Actor) -> int:
    return _open_requests(actor).count()


def count_views(actor: Actor) -> CountsOut:
    views = {"mine": _waits_for(actor), "groups": _for_groups_of(actor), "all": None}
    return CountsOut(**_open_requests(actor).aggregate(**{view: Count("status", filter=views[view]) for view in views}))


def _open_requests(actor: Actor) -> QuerySet[Request]:
    return Request.objects.visible_to(actor).filter(status=Request.Status.OPEN)


def _waits_for(actor: Actor) -> Q:
    """`rules.is_awaited`, as a query."""
    named = _names_any("assignees", actor.names)
    addressed = named | Q(assignees=[]) if actor.has_role(Role.APPROVER) else named & Q(kind="notice")
    return addressed & ~_names_any("excluded", [actor.username]) & ~_names_any("approved_by", [actor.username])


def _for_groups_of(actor: Actor) -> Q:
    return _names_any("assignees", [actor.role, *actor.groups])


def _names_any(column: str, names: Iterable[str]) -> Q:
    """The column is a JSON list of names. Not `contains`, which ignores case on SQLite."""
    return Q(*(GreaterThan(StrIndex(column, Value(json.dumps(name))), 0) for name in names), _connector=Q.OR)
