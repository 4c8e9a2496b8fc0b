"""From a request at a webhook's address to a run."""

from dataclasses import dataclass

from django.http import HttpRequest
from pydantic_core import from_json

from editor.files.services import Arrival
from editor.rest.problems import Refusal
from editor.triggers.deliveries import Outcome
from editor.triggers.firing import computed, input_for, keep_files, require_enabled, start_run
from editor.triggers.keys import signing_secret_of
from editor.triggers.models import Trigger
from editor.triggers.shapes import Webhook
from editor.triggers.webhooks.bodies import FORM, MULTIPART, parse_body, read_limited
from editor.triggers.webhooks.signatures import verify
from runtime.language.data import Json, JsonObject
from runtime.language.values import as_text

_ID_HEADERS = {
    None: ("idempotency-key", "webhook-id", "x-github-delivery"),
    "github": ("x-github-delivery",),
    "standard": ("webhook-id",),
    "stripe": (),
}
_PRIVATE_HEADERS = ("authorization", "proxy-authorization", "cookie")


@dataclass(frozen=True, slots=True)
class Received:
    event: JsonObject
    files: list[Arrival]


def read_request(trigger: Trigger, webhook: Webhook, request: HttpRequest) -> Received:
    require_enabled(trigger)
    raw = read_limited(request, has_files=request.content_type == MULTIPART)
    headers = {name.lower(): value for name, value in request.headers.items() if name.lower() not in _PRIVATE_HEADERS}
    if webhook.signature:
        verify(webhook.signature, signing_secret_of(trigger), headers, raw)
    body, files = parse_body(request, raw, trigger.plan.root.workflow.input_schema if webhook.input is None else None)
    if request.content_type == FORM and "x-github-event" in headers:
        body = _github_payload(body)
    return Received({"body": body, "headers": headers, "query": request.GET.dict()}, files)


def _github_payload(form: Json) -> Json:
    """GitHub's form style wraps the JSON in one field."""
    try:
        return from_json(form["payload"], allow_inf_nan=False)
    except (ValueError, LookupError, TypeError):
        return form


def accept(trigger: Trigger, webhook: Webhook, received: Received) -> Outcome:
    event = received.event
    if event["headers"].get("x-github-event") == "ping":
        return Outcome("ignored", reason="GitHub sent this to try the address.")
    if webhook.when is not None and not _holds(webhook.when, event):
        return Outcome("ignored", reason="The trigger's `when` is false for this delivery.")
    given = input_for(trigger, event, event["body"])
    outcome = start_run(trigger, given, f"webhook:{trigger.name}", key=_delivery_id(webhook, event))
    if outcome.status == "started":
        keep_files(trigger, received.files)
    return outcome


def _holds(condition: Json, event: JsonObject) -> bool:
    if not isinstance(holds := computed("when", condition, event), bool):
        raise Refusal(422, "invalid-event", "The trigger's `when` must give true or false.")
    return holds


def _delivery_id(webhook: Webhook, event: JsonObject) -> str | None:
    if webhook.delivery_id is not None:
        found = computed("deliveryId", webhook.delivery_id, event)
    elif webhook.signature == "stripe" and isinstance(event["body"], dict):
        found = event["body"].get("id")
    else:
        found = next(filter(None, map(event["headers"].get, _ID_HEADERS[webhook.signature])), None)
    return None if found is None else as_text(found)
