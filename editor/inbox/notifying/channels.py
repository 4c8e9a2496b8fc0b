"""Handing one message to a mail server or a webhook. Each gives why it was not delivered, or None."""

import asyncio
import json
import re
from urllib.parse import urlsplit

from editor import outgoing
from runtime.errors import CallError
from runtime.language.data import JsonObject
from runtime.ports import HttpRequest

MAIL_PATIENCE_SECONDS = outgoing.CLAIM_SECONDS - 5


async def mail(address: str, subject: str, body: str, key: str) -> str | None:
    from providers.mail.sending import send_mail

    try:
        async with asyncio.timeout(MAIL_PATIENCE_SECONDS):
            await send_mail(to=[address], subject=subject, body=body, key=key)
    except CallError as error:
        return error.message
    except TimeoutError:
        return f"The mail server took over {MAIL_PATIENCE_SECONDS} seconds."
    return None


async def post(url: str, message: JsonObject, key: str) -> str | None:
    headers = {"Content-Type": "application/json", "webhook-id": key}
    (error,) = await outgoing.post_all(
        [HttpRequest("POST", url, (), headers=headers, body=json.dumps(message))], "webhook"
    )
    return error and _without_address(error, url)


def _without_address(error: str, url: str) -> str:
    """A webhook's path is its password, and an error page may repeat it."""
    error, parts = re.sub(r"https?://\S+", "the webhook", error), urlsplit(url)
    for secret in (parts.query, parts.path.strip("/")):
        error = error.replace(secret, "…") if len(secret) > 3 else error
    return error
