"""From a recipient's address to the trigger that takes the mail."""

from dataclasses import dataclass
from email.utils import parseaddr
from uuid import UUID

from editor import environment
from editor.triggers.mail.addresses import signed_run
from editor.triggers.mail.threads import answered_run
from editor.triggers.models import Trigger
from providers.mail.reading import Letter
from providers.mail.settings import MAIL_FROM


@dataclass(frozen=True, slots=True)
class Route:
    trigger: Trigger
    run_id: UUID | None = None
    """The run that the mail answers."""


def is_ours(address: str) -> bool:
    return _is_sender(address) or _by_address(address) is not None


def route_for(address: str, letter: Letter) -> Route | None:
    if route := _by_address(address):
        return route if route.run_id else Route(route.trigger, answered_run(route.trigger, letter))
    # Some mail programs ignore Reply-To.
    signed = next(filter(None, map(signed_run, reversed(letter.references))), None) if _is_sender(address) else None
    return Route(*signed) if signed else None


def _by_address(address: str) -> Route | None:
    mailbox, _, domain = address.lower().rpartition("@")
    if not (address.isascii() and address.isprintable() and domain == environment.mail_domain()):
        return None
    if signed := signed_run(mailbox):
        return Route(*signed)
    trigger = Trigger.objects.filter(mailbox=mailbox.partition("+")[0]).first()
    return Route(trigger) if trigger else None


def _is_sender(address: str) -> bool:
    return bool(address) and address.lower() == parseaddr(environment.text(MAIL_FROM))[1].lower()
