"""Mailing notices to the people they name. The inbox has each notice either way."""

import asyncio
import json
import logging
from datetime import timedelta

from django.conf import settings
from django.db.models import Q
from django.utils import timezone

from editor.accounts.models import Membership
from editor.inbox.models import Request
from providers.mail.settings import mail_is_configured
from runtime.errors import CallError

logger = logging.getLogger(__name__)

RETRY_AFTER = timedelta(minutes=5)
GIVE_UP_AFTER = timedelta(days=1)
LONGEST_DETAILS = 10_000


def mail_notices() -> None:
    now = timezone.now()
    for notice in Request.objects.filter(mail_at__lte=now).select_related("run__workflow")[:100]:
        row = Request.objects.filter(id=notice.id)
        # Moving the time on claims it from other schedulers, and is the retry if this one dies.
        if row.filter(mail_at=notice.mail_at).update(mail_at=now + RETRY_AFTER):
            if _send(notice) or now - notice.created_at > GIVE_UP_AFTER:
                row.update(mail_at=None)


def _send(notice: Request) -> bool:
    if not (mail_is_configured() and (addresses := _addresses(notice))):
        return True
    from providers.mail.sending import send_mail

    details = notice.asked["details"]
    text = details if isinstance(details, str) else json.dumps(details, indent=2, ensure_ascii=False)
    link = f"{settings.PUBLIC_URL}/runs/{notice.run_id}" if settings.PUBLIC_URL else f"Run {notice.run_id}"
    subject = f"[{notice.run.workflow.title}] {notice.asked['title']}"
    try:
        asyncio.run(
            send_mail(to=addresses, subject=subject, body=f"{text[:LONGEST_DETAILS]}\n\n{link}\n", key=str(notice.id))
        )
    except CallError as error:
        logger.warning("The notice of run %s was not mailed: %s", notice.run_id, error)
        return False
    return True


def _addresses(notice: Request) -> list[str]:
    """Only members are mailed, so that a workflow cannot use a notice to reach the outside without consent."""
    names = notice.asked["assignees"]
    members = Membership.objects.in_workspace(notice.workspace_id).filter(user__is_active=True).exclude(user__email="")
    named = members.filter(Q(user__username__in=names) | Q(role__in=names) | Q(groups__name__in=names))
    return sorted(set(named.values_list("user__email", flat=True)))
