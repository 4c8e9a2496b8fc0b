"""Plain-text mail over SMTP."""

from collections.abc import Sequence
from contextlib import closing, suppress
from email.headerregistry import Address
from email.message import EmailMessage
from email.policy import SMTP as WIRE_FORMAT
from email.utils import formatdate
from hashlib import sha256

import aiosmtplib

from providers.mail.settings import MailSettings, mail_settings
from providers.mail.threads import HOPS_HEADER, FindThread, Thread, no_threads
from runtime.errors import CallError

POLICY = WIRE_FORMAT.clone(cte_type="7bit", refold_source="none")


async def send_mail(
    *,
    to: Sequence[str],
    subject: str,
    body: str,
    key: str,
    cc: Sequence[str] = (),
    run_id: str = "",
    find_thread: FindThread = no_threads,
) -> str:
    """Sends to everyone or to nobody. Returns the Message-ID, which is the same for the same `key`."""
    settings = mail_settings()
    message = EmailMessage(POLICY)
    message["From"] = sender = _address(settings.sender)
    message["To"] = main = [_address(text) for text in to]
    if copies := [_address(text) for text in cc]:
        message["Cc"] = copies
    message["Subject"] = _literal(" ".join(subject.split()))
    message["Date"] = formatdate(usegmt=True)
    thread = await find_thread(run_id, [address.addr_spec.lower() for address in (*main, *copies)])
    message["Message-ID"] = message_id = _message_id(key, thread, sender.domain)
    _join_thread(message, thread)
    message.set_content(body)
    await _deliver(settings, sender, [*main, *copies], message.as_bytes())
    return message_id


def _message_id(key: str, thread: Thread, domain: str) -> str:
    """It holds the run's mailbox, so that a reply finds the run whichever address it is sent to."""
    digest = sha256(key.encode()).hexdigest()[:32]
    return f"<{digest[:12]}.{thread.reply_to}>" if thread.reply_to else f"<{digest}@{domain}>"


def _join_thread(message: EmailMessage, thread: Thread) -> None:
    message["Auto-Submitted"] = "auto-replied" if thread.references else "auto-generated"
    message[HOPS_HEADER] = str(thread.hops + 1)
    if thread.reply_to:
        message["Reply-To"] = thread.reply_to
    if thread.references:
        # Raw, because the email package would fold an id of over 78 characters into encoded words.
        message.set_raw("In-Reply-To", thread.references[-1])
        message.set_raw("References", "\n ".join(thread.references))


def _literal(text: str) -> str:
    """The email package decodes `=?…?=` in a header, and a line break can hide in there."""
    return text.replace("=?", "= ?")


def _address(text: str) -> Address:
    with suppress(Exception):  # The parser fails on odd input with several kinds of error.
        header = POLICY.header_factory("To", _literal(text))
        (address,) = header.addresses
        if text.isprintable() and not header.defects and address.domain and address.addr_spec.isascii():
            return Address(address.display_name, address.username, address.domain)
    raise CallError("tool", f"{text!r} is not one mail address. Write it as name@example.com.")


async def _deliver(settings: MailSettings, sender: Address, recipients: list[Address], content: bytes) -> None:
    handed_over = False
    try:
        with closing(_client(settings)) as smtp:
            await smtp.connect()
            await smtp.mail(sender.addr_spec)
            for recipient in recipients:
                await smtp.rcpt(recipient.addr_spec)
            handed_over = True
            await smtp.data(content)
            with suppress(aiosmtplib.SMTPException, OSError):
                await smtp.quit()
    except aiosmtplib.SMTPResponseException as error:
        refused = error.recipient if isinstance(error, aiosmtplib.SMTPRecipientRefused) else "the message"
        raise CallError("tool", f"The mail server refused {refused}: {error.code} {error.message}") from None
    except (aiosmtplib.SMTPException, OSError) as error:
        message = f"Talking to the mail server at {settings.host}:{settings.port} failed: {error}"
        raise CallError("tool", message, in_doubt=handed_over) from None


def _client(settings: MailSettings) -> aiosmtplib.SMTP:
    return aiosmtplib.SMTP(
        hostname=settings.host,
        port=settings.port,
        username=settings.username,
        password=settings.password,
        use_tls=settings.implicit_tls,
        start_tls=settings.start_tls,
    )
