"""Telling a run's caller that it has ended, signed as Standard Webhooks, until they have heard."""

import asyncio
import hmac
import json
import time
from base64 import b64decode, b64encode

from django.utils import timezone
from ninja.responses import NinjaJSONEncoder

from editor import outgoing
from editor.connections.sealing import UnreadableSecret
from editor.deployments.models import SECRET_IS_LOST, Deployment
from editor.runs.lookups import named_runs, show_run
from editor.runs.models import Callback, Run
from editor.runs.shapes import RunOut
from runtime.ports import HttpRequest

MOST_AT_ONCE = 100


def make_due(run_id: str) -> None:
    Callback.objects.filter(run_id=run_id).update(due_at=timezone.now())


def send_due() -> None:
    """Any number of schedulers may do this at once."""
    due = Callback.objects.filter(due_at__lte=timezone.now()).order_by("due_at")[:MOST_AT_ONCE]
    claimed = {callback: request for callback in filter(outgoing.claim, due) if (request := _request_for(callback))}
    if claimed:
        errors = asyncio.run(outgoing.post_all(list(claimed.values()), "callback"))
        for callback, error in zip(claimed, errors, strict=True):
            _record(callback, error)


def _request_for(callback: Callback) -> HttpRequest | None:
    run = named_runs(Run.objects.filter(id=callback.run_id), "output").first()
    try:
        secret = Deployment.objects.filter(runs=callback.run_id).values_list("callback_secret", flat=True).first()
    except UnreadableSecret:
        _record(callback, SECRET_IS_LOST)
        return None
    if not (run and secret):
        Callback.objects.filter(pk=callback.pk).update(due_at=None, error="Its deployment, and secret, are deleted.")
        return None
    shown = show_run(run, RunOut).model_dump(by_alias=True)
    body = json.dumps({"type": f"run.{run.status}", "timestamp": shown["endedAt"], "data": shown}, cls=NinjaJSONEncoder)
    headers = {"Content-Type": "application/json", **_signed(str(run.id), body, secret)}
    return HttpRequest("POST", callback.url, (), headers=headers, body=body)


def _signed(message_id: str, body: str, secret: str) -> dict[str, str]:
    sent_at = str(int(time.time()))
    key = b64decode(secret.removeprefix("whsec_"))
    signature = b64encode(hmac.digest(key, f"{message_id}.{sent_at}.{body}".encode(), "sha256")).decode()
    return {"webhook-id": message_id, "webhook-timestamp": sent_at, "webhook-signature": f"v1,{signature}"}


def _record(callback: Callback, error: str | None) -> None:
    Callback.objects.filter(pk=callback.pk).update(
        attempts=callback.attempts + 1,
        error=error,
        delivered_at=None if error else timezone.now(),
        due_at=outgoing.next_try(callback.attempts) if error else None,
    )
