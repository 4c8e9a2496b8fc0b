"""The test button: a delivery made up here, which skips only the way in. Its run is real."""

from dataclasses import replace
from email.message import EmailMessage
from functools import partial
from uuid import uuid4

from django.db import transaction
from django.utils.timezone import now

from editor.accounts.actors import Actor
from editor.rest.problems import Refusal
from editor.triggers.deliveries import Outcome, Source, attempt, record
from editor.triggers.firing import input_for, start_run
from editor.triggers.hosted import turns
from editor.triggers.hosted.visitors import Visit
from editor.triggers.mail import receiving as mail
from editor.triggers.mail.routing import Route
from editor.triggers.models import Delivery, Trigger
from editor.triggers.schedules.chore import schedule_event
from editor.triggers.shapes import Chat, Form, Mail, Schedule, Webhook
from editor.triggers.webhooks import receiving as webhook
from providers.mail.reading import UnreadableMail, read_letter
from runtime.language.data import Json, JsonObject
from runtime.language.schemas import schema_for

_TEXT = {"type": "string", "title": "Text", "minLength": 1, "maxLength": turns.LONGEST_MESSAGE, "x-editor": "prompt"}


def sample_schema(trigger: Trigger) -> JsonObject | None:
    """What a test of this trigger takes. None if it takes nothing."""
    match settings := trigger.settings:
        case Schedule():
            return None
        case Mail():
            fields = {
                "from": {"type": "string", "title": "From", "format": "email", "default": _some_sender(settings)},
                "subject": {"type": "string", "title": "Subject", "default": "A test"},
                "text": _TEXT | {"default": "This is a test."},
            }
            return {"type": "object", "properties": fields}
        case Chat():
            return {"type": "object", "properties": {"text": _TEXT | {"default": "Hello"}}}
    is_mapped = getattr(settings, "input", None) is not None
    return {} if is_mapped else trigger.plan.root.workflow.input_schema or {}


def _some_sender(settings: Mail) -> str:
    name, _, domain = settings.allowed_senders[0].replace("*", "").partition("@")
    return f"{name or 'test'}@{domain or 'example.com'}"


@transaction.atomic
def try_trigger(actor: Actor, trigger: Trigger, sample: Json, headers: dict[str, str]) -> Delivery:
    tester = replace(actor, scopes=())  # The scope that changes a trigger also tests it.
    outcome = attempt(partial(_act, tester, trigger, {} if sample is None else sample, headers))
    return record(trigger, Source(actor.username, sample, is_test=True), outcome)


def _act(actor: Actor, trigger: Trigger, sample: Json, headers: dict[str, str]) -> Outcome:
    match settings := trigger.settings:
        case Webhook():
            event = {"body": sample, "headers": {name.lower(): text for name, text in headers.items()}, "query": {}}
            return webhook.accept(trigger, settings, webhook.Received(event, []))
        case Schedule():
            return start_run(
                trigger, input_for(trigger, schedule_event(settings, now()), {}), f"schedule:{trigger.name}"
            )
        case Form():
            return start_run(trigger, sample, actor.username, member=actor)
        case Chat():
            sent = turns.MessageIn(key=uuid4(), thread=uuid4(), text=_checked(trigger, sample)["text"])
            return turns.accept(Visit(trigger, settings, f"test:{actor.username}"[:150], actor, "", ""), sent)
    return _mail(trigger, _checked(trigger, sample))


def _checked(trigger: Trigger, sample: Json) -> Json:
    schema = schema_for(sample_schema(trigger))
    if mistake := schema.error(sample := schema.with_defaults(sample)):
        raise Refusal(422, "invalid-input", f"The sample is not valid: {mistake}")
    return sample


def _mail(trigger: Trigger, sample: JsonObject) -> Outcome:
    message = EmailMessage()
    try:
        message["From"], message["Subject"] = sample["from"], " ".join(sample["subject"].split())
        message.set_content(sample["text"])
        letter = read_letter(message.as_bytes())
    except (ValueError, UnreadableMail) as error:
        raise Refusal(422, "invalid-input", f"The sample is no mail: {error}") from error
    return mail.accept(Route(trigger), letter, [])
