from functools import partial
from uuid import UUID

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods

from editor.db.calls import in_database
from editor.db.writer import write
from editor.rest.problems import Refusal
from editor.runs.lookups import find_run
from editor.runs.waiting import at_rest
from editor.triggers.deliveries import Outcome, Source, deliver, record, refused
from editor.triggers.firing import UNAVAILABLE, actor_of
from editor.triggers.keys import find_by_key
from editor.triggers.models import Trigger
from editor.triggers.outsiders import address_of, answering_refusals
from editor.triggers.shapes import Webhook
from editor.triggers.webhooks.receiving import accept, read_request
from runtime.language.values import as_text

_SANDBOX = "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:"
_MEDIA_TYPES = {"text": "text/plain; charset=utf-8", "html": "text/html; charset=utf-8"}


@login_not_required
@csrf_exempt
@require_http_methods(["POST", "PUT"])
@answering_refusals
async def receive_webhook(request: HttpRequest, key: str) -> HttpResponse:
    trigger = await in_database(find_by_key, "webhook", key)
    webhook = trigger.settings
    assert isinstance(webhook, Webhook)
    outcome = await _outcome(trigger, webhook, request)
    if refusal := outcome.refusal:
        if refusal.status == UNAVAILABLE:  # Why is for the workspace to know.
            raise Refusal(UNAVAILABLE, "unavailable", "This webhook takes no deliveries now. Send it again later.")
        raise refusal
    if webhook.reply and outcome.run_id and (reply := await _reply(trigger, webhook, outcome.run_id)):
        return reply
    is_pending = outcome.status == "started" or bool(webhook.reply and outcome.run_id)
    return JsonResponse({"status": outcome.status, "run": outcome.run_id}, status=202 if is_pending else 200)


async def _outcome(trigger: Trigger, webhook: Webhook, request: HttpRequest) -> Outcome:
    try:
        received = await in_database(read_request, trigger, webhook, request)
    except Refusal as refusal:
        await write(record, trigger, Source(address_of(request)), outcome := refused(refusal))
        return outcome
    source = Source(address_of(request), received.event["body"])
    return await write(deliver, trigger, source, partial(accept, trigger, webhook, received))


async def _reply(trigger: Trigger, webhook: Webhook, run_id: UUID) -> HttpResponse | None:
    """None if the run has not ended in time, or waits."""
    actor = await in_database(actor_of, trigger)
    run = await at_rest(actor, run_id, webhook.wait_seconds, partial(in_database, find_run, actor, run_id))
    if run.status in ("failed", "cancelled"):
        raise Refusal(500, f"run-{run.status}", "The run did not complete.", run=str(run_id))
    if run.status != "completed":
        return None
    headers = {"Content-Security-Policy": _SANDBOX, "Flowyard-Run": str(run_id)}
    if webhook.reply in _MEDIA_TYPES:
        return HttpResponse(as_text(run.output), _MEDIA_TYPES[webhook.reply], headers=headers)
    return JsonResponse(run.output, safe=False, headers=headers)
