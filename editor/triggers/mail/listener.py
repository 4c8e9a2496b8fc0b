"""The SMTP listener. It takes mail for Flowyard's own addresses, and relays nothing."""

import asyncio
import logging
import socket
from functools import partial

from aiosmtpd.smtp import SMTP, Envelope, Session

from editor import environment
from editor.db.calls import in_database
from editor.files.services import MOST_FILE_BYTES
from editor.rest.problems import Refusal
from editor.triggers.firing import UNAVAILABLE
from editor.triggers.mail.receiving import receive_mail
from editor.triggers.mail.routing import is_ours

logger = logging.getLogger(__name__)

MOST_RECIPIENTS = 100
TRY_LATER = "451 4.3.0 This address takes no mail now. Send it again later."


class Postbox:
    async def handle_RCPT(self, server: SMTP, session: Session, envelope: Envelope, address: str, _: object) -> str:
        if len(envelope.rcpt_tos) >= MOST_RECIPIENTS:
            return "452 4.5.3 Too many recipients."
        if not await in_database(is_ours, address):
            return "550 5.1.1 No trigger or run has this address."
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server: SMTP, session: Session, envelope: Envelope) -> str:
        raw, is_bounce = envelope.original_content or b"", envelope.mail_from == "<>"
        try:
            outcomes = await receive_mail(raw, envelope.rcpt_tos, is_bounce=is_bounce)
        except Refusal as refusal:
            return _reply_to(refusal)
        # There is one reply for all recipients. Those who have the mail will know it again by its Message-ID.
        replies = [_reply_to(outcome.refusal) if outcome.refusal else "250 OK" for _, outcome in outcomes]
        return TRY_LATER if TRY_LATER in replies else min(replies)

    async def handle_exception(self, error: Exception) -> str:
        """aiosmtpd would answer 500, on which the sender gives the mail up."""
        logger.error("A mail could not be taken.", exc_info=error)
        return TRY_LATER


def _reply_to(refusal: Refusal) -> str:
    if refusal.status in (429, UNAVAILABLE):
        return TRY_LATER
    return f"550 5.7.1 {' '.join(refusal.detail.encode('ascii', 'replace').decode().split())[:400]}"


async def serve_mail(listener: socket.socket) -> asyncio.Server:
    loop = asyncio.get_running_loop()
    session = partial(
        SMTP,
        Postbox(),
        data_size_limit=MOST_FILE_BYTES,
        enable_SMTPUTF8=True,
        hostname=environment.mail_domain(),
        ident="Flowyard",
        timeout=120,
        loop=loop,
    )
    return await loop.create_server(session, sock=listener)
