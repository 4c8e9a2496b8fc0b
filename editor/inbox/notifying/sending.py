"""Emptying outboxes. Any number of schedulers may do this at once."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from functools import partial

from django.db import transaction
from django.db.models import Max
from django.utils import timezone

from editor import outgoing
from editor.connections.sealing import UnreadableSecret
from editor.inbox.lookups import with_origin
from editor.inbox.models import Outbox, Request, Webhook
from editor.inbox.notifying import channels, messages
from editor.inbox.notifying.gathering import BETWEEN_MESSAGES, gather

logger = logging.getLogger(__name__)

MOST_LISTED = 10
WEBHOOKS_AT_ONCE = 20
MAILS_AT_ONCE = 3
"""Mail servers limit the connections of one client."""
UNREADABLE = "Its address was stored under another FLOWYARD_SECRET_KEY. Enter it again."

Send = Callable[[], Awaitable[str | None]]


def notify() -> None:
    gather()
    while claimed := _claim_some():
        # Alerts that come from here on wait for the next message.
        lasts = [outbox.alerts.aggregate(last=Max("id"))["last"] or 0 for outbox in claimed]
        sends = {outbox: send for outbox, last in zip(claimed, lasts, strict=True) if (send := _message(outbox, last))}
        errors = dict(zip(sends, asyncio.run(_send_all(list(sends.values()))), strict=True))
        for outbox, last in zip(claimed, lasts, strict=True):
            _record(outbox.pk, last, was_tried=outbox in sends, error=errors.get(outbox))


def _claim_some() -> list[Outbox]:
    due = Outbox.objects.filter(due_at__lte=timezone.now()).select_related("member__user").order_by("due_at")
    some = [*due.filter(member=None)[:WEBHOOKS_AT_ONCE], *due.filter(webhook=None)[:MAILS_AT_ONCE]]
    return list(filter(outgoing.claim, some))


def _message(outbox: Outbox, last: int) -> Send | None:
    """None if there is nothing left to say, or nobody to say it to."""
    if not (digest := _digest(outbox, last)):
        return None
    key = f"{digest.listed[0].id}-{outbox.pk}-{last}"
    if outbox.member:
        user = outbox.member.user
        is_reachable = user.is_active and user.email
        return partial(channels.mail, user.email, *messages.as_mail(digest), key) if is_reachable else None
    try:
        hook = Webhook.objects.filter(outbox=outbox, enabled=True).first()
    except UnreadableSecret:
        return partial(asyncio.sleep, 0, UNREADABLE)
    if hook is None:
        return None
    render = messages.as_data if hook.format == Webhook.Format.JSON else messages.as_slack
    return partial(channels.post, hook.url, render(digest), key)


def _digest(outbox: Outbox, last: int) -> messages.Digest | None:
    """Of the requests that are still open."""
    alerts = outbox.alerts.filter(id__lte=last)
    requests = Request.objects.filter(id__in=alerts.values("request"), status=Request.Status.OPEN)
    listed = list(with_origin(requests).order_by("created_at", "seq")[:MOST_LISTED])
    reasons = alerts.filter(request__in=listed).order_by("id").values_list("request", "reason")
    return messages.Digest(max(requests.count(), len(listed)), listed, dict(reasons)) if listed else None


async def _send_all(sends: list[Send]) -> list[str | None]:
    return await asyncio.gather(*(send() for send in sends))


@transaction.atomic
def _record(outbox_id: int, last: int, *, was_tried: bool, error: str | None) -> None:
    if (outbox := Outbox.objects.select_for_update().filter(id=outbox_id).first()) is None:
        return
    now, again = timezone.now(), outgoing.next_try(outbox.failures) if error else None
    if error:
        logger.warning("A notification from the inbox was not delivered: %s", error)
    if was_tried:
        outbox.error, outbox.sent_at = error, outbox.sent_at if error else now
    if again:
        outbox.due_at, outbox.failures = again, outbox.failures + 1
    else:
        outbox.alerts.filter(id__lte=last).delete()
        outbox.due_at, outbox.failures = now + BETWEEN_MESSAGES if outbox.alerts.exists() else None, 0
    outbox.save()
