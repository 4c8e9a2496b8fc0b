"""Which mail a trigger refuses."""

from editor.rest.problems import Refusal
from editor.triggers.models import Trigger
from editor.triggers.shapes import Mail
from editor.triggers.throttle import is_over
from providers.mail.reading import Letter

MOST_A_MINUTE = 120
MOST_REPLIES_AN_HOUR = 60


def require_allowed(mail: Mail, letter: Letter) -> None:
    """This takes the From header at its word."""
    domain = letter.sender.rpartition("@")[2]
    if {"*", letter.sender, f"@{domain}", f"*@{domain}"}.isdisjoint(mail.allowed_senders):
        raise Refusal(403, "sender-not-allowed", f"{letter.sender} is not among this address's allowed senders.")


def require_no_loop(trigger: Trigger, mail: Mail, letter: Letter, *, is_reply: bool) -> None:
    if letter.hops > mail.max_hops:
        detail = f"Workflows have written over {mail.max_hops} mails in a row, which looks like a loop."
        raise Refusal(409, "mail-loop", f"{detail} If it is none, raise the trigger's `maxHops`.")
    # A responder that does not say it is one also drops the count of hops. Refusing for good breaks that loop.
    if is_reply and not letter.hops and is_over(MOST_REPLIES_AN_HOUR, 3600, "replies", trigger.pk, letter.sender):
        detail = f"{letter.sender} has sent over {MOST_REPLIES_AN_HOUR} replies this hour, which looks like a loop."
        raise Refusal(409, "mail-loop", detail)
    if is_over(MOST_A_MINUTE, 60, "mail", trigger.pk, letter.sender):
        raise Refusal(429, "rate-limited", f"{letter.sender} has sent over {MOST_A_MINUTE} mails this minute.")
