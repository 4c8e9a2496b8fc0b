"""Who did what about each request, kept for good. Entries are only ever added."""

from django.db.models import QuerySet
from django.utils import timezone

from editor.accounts.actors import Actor
from editor.inbox.lookups import origin_of
from editor.inbox.models import Entry, Request
from editor.inbox.shapes import EntryOut, HistoryIn
from runtime.engine.answers import arguments_now
from runtime.language.data import Json, same_json

ORDER = ("at", "id")
_TALK = ("comment", "remind", "reassign")


def record(request: Request, action: str, *, by: str | None, **said: Json) -> Entry:
    """An entry stands alone, since the request may be deleted."""
    origin, asked = origin_of(request), request.asked
    facts = {"version": origin.version, "deployment": origin.deployment, "node": request.node, "kind": request.kind}
    facts |= {"title": asked["title"], "tool": asked.get("tool"), "assignees": request.assignees}
    if action not in _TALK:
        facts |= {"details": asked.get("details"), "arguments": arguments_now(asked, request.approvals)} | said
        if not same_json(facts["arguments"], asked.get("arguments")):
            facts |= {"edited": True, "proposed": asked.get("arguments")}
    return Entry.objects.create(
        workspace_id=request.workspace_id,
        request=request.id,
        run=request.run_id,
        workflow=origin.workflow,
        action=action,
        by=by,
        at=timezone.now(),
        facts=facts | said,
    )


def entries_of(request: Request) -> QuerySet[Entry]:
    return Entry.objects.filter(request=request.id)


def search_entries(actor: Actor, search: HistoryIn) -> QuerySet[Entry]:
    wanted = search.model_dump(exclude={"since", "until"}) | {"at__gte": search.since, "at__lt": search.until}
    return Entry.objects.visible_to(actor).filter(**{name: value for name, value in wanted.items() if value})


def show_entry(entry: Entry) -> EntryOut:
    return EntryOut.model_validate(entry.facts | vars(entry))
