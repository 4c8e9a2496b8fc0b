"""Which thread a mail belongs to, coming in and going out."""

from collections.abc import Sequence
from contextlib import suppress
from uuid import UUID

from editor import environment
from editor.db.calls import in_database
from editor.rest.problems import Refusal
from editor.triggers.mail.addresses import address_for, mail_triggers_of, run_mailbox, signed_run
from editor.triggers.models import Receipt, Trigger, digest
from providers.mail.reading import Letter
from providers.mail.threads import Thread


def answered_run(trigger: Trigger, letter: Letter) -> UUID | None:
    """A run of this deployment that wrote a mail which the letter follows, or that got one from the same sender."""
    for reference in reversed(letter.references):
        if (signed := signed_run(reference)) and signed[0].deployment_id == trigger.deployment_id:
            return signed[1]
    earlier = trigger.receipts.filter(message__in=[digest(letter.sender, each) for each in letter.references])
    return earlier.order_by("-id").values_list("run_id", flat=True).first()


def thread_and_latest_run(trigger: Trigger, run_id: UUID) -> tuple[UUID, UUID]:
    """A thread outlives its first run, since mail to one that has ended starts the next."""
    thread = Receipt.objects.filter(run_id=run_id).values_list("thread", flat=True).first() or run_id
    latest = trigger.receipts.filter(thread=thread).order_by("-id").values_list("run_id", flat=True).first()
    return thread, latest or run_id


def run_address(run_id: UUID) -> str | None:
    """None unless the run's deployment takes mail. A run that has had some stays with that trigger."""
    enabled = [trigger for trigger in mail_triggers_of(run_id) if trigger.settings.enabled]
    used = set(Receipt.objects.filter(run_id=run_id).values_list("trigger_id", flat=True).distinct())
    trigger = min(enabled, key=lambda trigger: trigger.pk not in used, default=None)
    with suppress(Refusal):
        return address_for(run_mailbox(trigger, run_id)) if trigger else None
    return None


async def find_thread(run_id: str, recipients: Sequence[str]) -> Thread:
    if not (run_id and environment.mail_domain()):
        return Thread()
    return await in_database(_thread_of, UUID(run_id), recipients)


def _thread_of(run_id: UUID, recipients: Sequence[str]) -> Thread:
    receipts = Receipt.objects.filter(run_id=run_id).order_by("-id")
    answered = receipts.filter(reply_to__in=map(digest, recipients)).first()
    hops = receipts.values_list("hops", flat=True).first() or 0
    return Thread(run_address(run_id), answered.references if answered else (), hops)
