"""Turning new requests and due reminders into alerts, in the outbox of everyone who should hear."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime, timedelta

from django.db import transaction
from django.utils import timezone

from editor.inbox import rules
from editor.inbox.lookups import origin_of, with_origin
from editor.inbox.models import Alert, Outbox, Request, Webhook
from editor.inbox.people import Person, people_of
from providers.mail.settings import mail_is_configured

REQUESTS_AT_ONCE = 200
BETWEEN_MESSAGES = timedelta(minutes=1)
REMINDER_DAYS = (1, 3, 7)
SHORTEST_REMINDED_WAIT = timedelta(minutes=10)

Recipient = tuple[str, int]
"""A column of `Outbox`, and its value."""


@dataclass(frozen=True, slots=True)
class Audience:
    """Only members are mailed, so that a workflow cannot use a request to reach the outside without consent."""

    people: list[Person]
    webhooks: list[Webhook]

    def of(self, request: Request) -> list[Recipient]:
        if origin_of(request).is_test and not request.assignees:
            return []  # Whoever is trying the draft is looking at it.
        people = [person for person in self.people if rules.is_awaited(person.actor, request)]
        hooks = [hook for hook in self.webhooks if not hook.assignees or set(hook.assignees) & set(request.assignees)]
        return [*(("member_id", each.member_id) for each in people), *(("webhook_id", hook.id) for hook in hooks)]


def audience_of(workspace_id: int) -> Audience:
    people = [person for person in people_of(workspace_id) if person.has_email] if mail_is_configured() else []
    return Audience(people, list(Webhook.objects.in_workspace(workspace_id).filter(enabled=True).defer("url")))


def gather() -> None:
    due = Request.objects.filter(notify_at__lte=timezone.now())
    # Looking first spares SQLite a write lock when there is nothing to do.
    while workspace_id := due.order_by("notify_at").values_list("workspace_id", flat=True).first():
        with transaction.atomic():
            locked = with_origin(due.filter(workspace_id=workspace_id)).select_for_update(skip_locked=True, of=["self"])
            if not (requests := list(locked.order_by("notify_at", "seq")[:REQUESTS_AT_ONCE])):
                return
            _alert(workspace_id, requests)
            _plan_reminders(requests)


def _alert(workspace_id: int, requests: list[Request]) -> None:
    audience, news = audience_of(workspace_id), defaultdict(list)
    for request in requests:
        for recipient in audience.of(request):
            news[recipient].append(request)
    # In one order, so that two schedulers cannot wait for each other's outboxes.
    for column, value in sorted(news):
        outbox, _ = Outbox.objects.select_for_update().get_or_create({"workspace_id": workspace_id}, **{column: value})
        alerts = (Alert(outbox=outbox, request=each, reason=each.notify_as) for each in news[column, value])
        Alert.objects.bulk_create(alerts)
        if outbox.due_at is None:
            outbox.due_at = outbox.sent_at + BETWEEN_MESSAGES if outbox.sent_at else timezone.now()
            outbox.save(update_fields=["due_at"])


def _plan_reminders(requests: list[Request]) -> None:
    now, by_time = timezone.now(), defaultdict(list)
    for request in requests:
        by_time[min((at for at in reminder_times(request) if at > now), default=None)].append(request.id)
    for at, ids in by_time.items():
        Request.objects.filter(id__in=ids).update(notify_at=at, notify_as="reminder")


def reminder_times(request: Request) -> list[datetime]:
    if request.kind == "notice" or origin_of(request).is_test:
        return []
    times = [request.created_at + timedelta(days=days) for days in REMINDER_DAYS]
    if request.due_at and (wait := request.due_at - request.created_at) >= SHORTEST_REMINDED_WAIT:
        times.append(request.due_at - wait / 4)
    return times
