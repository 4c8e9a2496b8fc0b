"""Keeps the inbox in step with a run's journal, inside the transaction that commits the events."""

import json
from datetime import datetime
from functools import partial

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from editor.inbox import history, lookups
from editor.inbox.models import Request
from editor.news import live
from editor.runs.models import Run
from editor.workflows.searching import folded
from runtime.engine.state import Event
from runtime.language.data import JsonObject

SEARCHED_PART_LENGTH = 1500


def changes_inbox(event: Event) -> bool:
    return event["type"] in ("request.opened", "request.closed")


def follow_events(workspace_id: int, run_id: str, events: list[Event]) -> None:
    if opened := [event for event in events if event["type"] == "request.opened"]:
        _open(workspace_id, run_id, opened)
    if closed := [event["opened"] for event in events if event["type"] == "request.closed"]:
        close(Request.objects.filter(run_id=run_id, seq__in=closed), Request.Status.WITHDRAWN)
    announce(workspace_id)


def _open(workspace_id: int, run_id: str, events: list[Event]) -> None:
    now, run = timezone.now(), Run.objects.filter(id=run_id)
    name, summary = run.values_list("workflow__name", "workflow__summary").get()
    starters = _starters(run) if any(event["request"].get("excludeInvoker") for event in events) else []
    Request.objects.bulk_create(
        Request(
            workspace_id=workspace_id,
            run_id=run_id,
            seq=event["seq"],
            step=event["step"],
            node=event["node"],
            kind=(asked := event["request"])["kind"],
            asked=asked,
            assignees=asked.get("assignees", []),
            excluded=starters if asked.get("excludeInvoker") else [],
            search_text=folded(f"{name} {summary.get('title') or ''} {event['node']} {_words(asked)}"),
            created_at=now,
            due_at=datetime.fromisoformat(asked["due"]) if asked.get("due") else None,
            notify_at=now,
        )
        for event in events
    )


def _starters(run: QuerySet[Run]) -> list[str]:
    """Whoever uses a hosted page starts a run with the rights of the person who set that page up."""
    invoker, setup = run.values_list("invoker", "setup").get()
    return [invoker, setup["context"]["user"]]


def _words(asked: JsonObject) -> str:
    parts = filter(None, map(asked.get, ("title", "tool", "arguments", "details")))
    texts = (part if isinstance(part, str) else json.dumps(part, ensure_ascii=False) for part in parts)
    return " ".join(text[:SEARCHED_PART_LENGTH] for text in texts)


@transaction.atomic
def expire(workspace_id: int, run_id: str, seq: int) -> bool:
    """Also true if an earlier owner expired it and died before journalling that."""
    request = Request.objects.filter(run_id=run_id, seq=seq)
    if close(request, Request.Status.EXPIRED):
        history.record(lookups.with_origin(request).get(), "expire", by=None, final=True)
    announce(workspace_id)
    return request.filter(status=Request.Status.EXPIRED).exists()


def close(requests: QuerySet[Request], status: Request.Status) -> int:
    """Only those that are still open, so whoever comes first wins."""
    return requests.filter(status=Request.Status.OPEN).update(status=status, closed_at=timezone.now(), notify_at=None)


def announce(workspace_id: int) -> None:
    transaction.on_commit(partial(live.publish, live.inbox_group(workspace_id), {"type": "inbox.changed"}))
