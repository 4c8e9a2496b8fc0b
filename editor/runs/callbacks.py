"""Telling a run's caller that it has ended, signed as Standard Webhooks, until they have heard."""

import asyncio
import hmac
import json
import time
from base64 import b64decode, b64encode
from contextlib import aclosing
from datetime import timedelta

from django.conf import settings
from django.utils import timezone

from editor.deployments.models import Deployment
from editor.runs.lookups import named_runs, show_run
from editor.runs.models import Callback, Run
from editor.runs.shapes import RunOut
from providers.config.entries import Config
from providers.current import Current
from providers.http.client import GuardedHttp
from runtime.errors import CallError
from runtime.ports import HttpRequest

RETRY_SECONDS = (1, 5, 30, 300, 1800, 7200, 18_000, 36_000, 36_000)
PATIENCE_SECONDS = 10
MOST_AT_ONCE = 100
MOST_REPLY_BYTES = 1_000_000


def make_due(run_id: str) -> None:
    Callback.objects.filter(run_id=run_id).update(due_at=timezone.now())


def send_due() -> None:
    """Any number of schedulers may do this at once."""
    due = Callback.objects.filter(due_at__lte=timezone.now()).order_by("due_at")[:MOST_AT_ONCE]
    claimed = {callback: request for callback in due if _claim(callback) and (request := _request_for(callback))}
    if claimed:
        for callback, error in zip(claimed, asyncio.run(_send_all(list(claimed.values()))), strict=True):
            _record(callback, error)


def _claim(callback: Callback) -> bool:
    """Moving the time on claims it from other schedulers, and is the retry if this one dies."""
    later = timezone.now() + timedelta(seconds=3 * PATIENCE_SECONDS)
    return bool(Callback.objects.filter(pk=callback.pk, due_at=callback.due_at).update(due_at=later))


def _request_for(callback: Callback) -> HttpRequest | None:
    run = named_runs(Run.objects.filter(id=callback.run_id), "output", "deployment").first()
    deployment = Deployment.objects.filter(id=run.deployment_id or 0).only("callback_secret").first() if run else None
    if not (run and deployment):
        Callback.objects.filter(pk=callback.pk).update(due_at=None, error="Its deployment, and secret, are deleted.")
        return None
    shown = show_run(run, RunOut).model_dump(mode="json", by_alias=True)
    body = json.dumps({"type": f"run.{run.status}", "timestamp": shown["endedAt"], "data": shown})
    headers = {"Content-Type": "application/json", **_signed(str(run.id), body, deployment.callback_secret)}
    return HttpRequest("POST", callback.url, (), headers=headers, body=body)


def _signed(message_id: str, body: str, secret: str) -> dict[str, str]:
    sent_at = str(int(time.time()))
    key = b64decode(secret.removeprefix("whsec_"))
    signature = b64encode(hmac.digest(key, f"{message_id}.{sent_at}.{body}".encode(), "sha256")).decode()
    return {"webhook-id": message_id, "webhook-timestamp": sent_at, "webhook-signature": f"v1,{signature}"}


async def _send_all(requests: list[HttpRequest]) -> list[str | None]:
    async with aclosing(GuardedHttp(Current(Config()), settings.ALLOWED_NETWORKS)) as http:
        return await asyncio.gather(*(_send(http, request) for request in requests))


async def _send(http: GuardedHttp, request: HttpRequest) -> str | None:
    """Why it was not delivered. A redirect is not followed, since it may turn the POST into a GET."""
    first_hop = iter([True])
    try:
        async with asyncio.timeout(PATIENCE_SECONDS):
            await http.fetch(
                request, lambda _: next(first_hop, False), "callback, which may not redirect", MOST_REPLY_BYTES
            )
    except CallError as error:
        return error.message[:500]
    except TimeoutError:
        return f"No answer came within {PATIENCE_SECONDS} seconds."
    return None


def _record(callback: Callback, error: str | None) -> None:
    now, pauses = timezone.now(), RETRY_SECONDS[callback.attempts :]
    Callback.objects.filter(pk=callback.pk).update(
        attempts=callback.attempts + 1,
        error=error,
        delivered_at=None if error else now,
        due_at=now + timedelta(seconds=pauses[0]) if error and pauses else None,
    )
