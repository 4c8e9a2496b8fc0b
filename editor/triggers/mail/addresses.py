"""The addresses of runs. Each holds its run's id, signed with a mail trigger's key, so none is stored."""

import hmac
import re
from base64 import b32decode, b32encode
from uuid import UUID

from django.db.models import QuerySet

from editor import environment
from editor.triggers.keys import key_of
from editor.triggers.models import Trigger

RUN_MAILBOX = re.compile("run-([a-z2-7]{40})")
_SIGNATURE_BYTES = 9


def address_for(mailbox: str | None) -> str | None:
    domain = environment.mail_domain()
    return f"{mailbox}@{domain}" if mailbox and domain else None


def run_mailbox(trigger: Trigger, run_id: UUID) -> str:
    signature = hmac.digest(key_of(trigger).encode(), run_id.bytes, "sha256")[:_SIGNATURE_BYTES]
    return f"run-{b32encode(run_id.bytes + signature).decode().lower()}"


def mail_triggers_of(run_id: UUID) -> QuerySet[Trigger]:
    return Trigger.objects.filter(kind="mail", deployment__runs=run_id).order_by("id")


def signed_run(text: str) -> tuple[Trigger, UUID] | None:
    """The run whose mailbox is in an address or a Message-ID, and the trigger that gave it out."""
    if found := RUN_MAILBOX.search(text.lower()):
        run_id = UUID(bytes=b32decode(found[1], casefold=True)[:16])
        for trigger in mail_triggers_of(run_id):
            if hmac.compare_digest(run_mailbox(trigger, run_id), found[0]):
                return trigger, run_id
    return None
