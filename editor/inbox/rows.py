"""Keeps the inbox in step with a run's journal, inside the transaction that commits the events."""

from functools import partial

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from editor import live
from editor.inbox.models import Request
from runtime.engine.state import Event


def changes_inbox(event: Event) -> bool:
    return event["type"] in ("request.opened", "request.closed")


def follow_events(workspace_id: int, run_id: str, events: list[Event]) -> None:
    now = timezone.now()
    Request.objects.bulk_create(
        Request(
            workspace_id=workspace_id,
            run_id=run_id,
            seq=event["seq"],
            step=event["step"],
            node=event["node"],
            kind=event["request"]["kind"],
            asked=event["request"],
            created_at=now,
            mail_at=now if event["request"]["kind"] == "notice" else None,
        )
        for event in events
        if event["type"] == "request.opened"
    )
    if closed := [event["opened"] for event in events if event["type"] == "request.closed"]:
        close(Request.objects.filter(run_id=run_id, seq__in=closed), Request.Status.WITHDRAWN)
    announce(workspace_id)


@transaction.atomic
def expire(workspace_id: int, run_id: str, seq: int) -> bool:
    """Also true if an earlier owner expired it and died before journalling that."""
    request = Request.objects.filter(run_id=run_id, seq=seq)
    close(request, Request.Status.EXPIRED)
    announce(workspace_id)
    return request.filter(status=Request.Status.EXPIRED).exists()


def close(requests: QuerySet[Request], status: Request.Status) -> None:
    """Only those that are still open, so whoever comes first wins."""
    requests.filter(status=Request.Status.OPEN).update(status=status, closed_at=timezone.now())


def announce(workspace_id: int) -> None:
    transaction.on_commit(partial(live.publish, live.inbox_group(workspace_id), {"type": "inbox.changed"}))
