"""Setting triggers up."""

import secrets
from datetime import datetime

from django.db import IntegrityError, transaction
from django.db.models import QuerySet
from django.utils.timezone import now

from editor.accounts.actors import Actor
from editor.audit.log import record
from editor.deployments.models import Deployment
from editor.deployments.services import find_deployment, managed_deployment
from editor.rest.problems import Refusal, not_found
from editor.triggers.keys import renew_key
from editor.triggers.mail.addresses import RUN_MAILBOX
from editor.triggers.models import Trigger
from editor.triggers.schedules.cron import firings
from editor.triggers.shapes import Mail, Schedule, Settings, WebhookIn
from editor.triggers.webhooks.signatures import check_secret

MOST_TRIGGERS = 50


def triggers_for(actor: Actor) -> QuerySet[Trigger]:
    return Trigger.objects.visible_to(actor).select_related("set_by")


def find_trigger(actor: Actor, deployment: str, name: str) -> Trigger:
    return _named(actor, find_deployment(actor, deployment), name)


def managed_trigger(actor: Actor, deployment: str, name: str) -> Trigger:
    return _named(actor, managed_deployment(actor, deployment), name)


def _named(actor: Actor, deployment: Deployment, name: str) -> Trigger:
    trigger = triggers_for(actor).filter(deployment=deployment, name=name).first()
    if trigger is None:
        raise not_found("trigger", name)
    return trigger


@transaction.atomic
def set_trigger(actor: Actor, deployment_name: str, name: str, wanted: Settings) -> Trigger:
    """Its address stays, and so does a schedule's next firing unless the times change."""
    deployment = managed_deployment(actor, deployment_name)
    Deployment.objects.select_for_update(no_key=True).only("id").get(id=deployment.pk)  # Racing calls take turns.
    trigger = Trigger.objects.locked().filter(deployment=deployment, name=name).first()
    before = trigger.settings if trigger else None
    trigger = trigger or _new_trigger(deployment, name, wanted)
    if trigger.kind != wanted.type:
        detail = f'"{name}" is a {trigger.kind} trigger. Delete it first, or choose another name.'
        raise Refusal(409, "type-fixed", detail)
    if wanted.is_public and wanted.enabled and wanted != before:
        actor.require_person("make a trigger public, or change one that is")
    match wanted:
        case WebhookIn():
            _set_signing_secret(trigger, wanted)
        case Schedule():
            trigger.next_at = trigger.next_at if _times(wanted) == _times(before) else _first_firing(wanted)
        case Mail():
            trigger.mailbox = _mailbox(trigger, wanted)
    trigger.stored_settings = wanted.model_dump(by_alias=True, exclude={"signing_secret"})
    trigger.set_by_id = actor.user_id
    _save(trigger)
    facts = {"type": wanted.type, "enabled": wanted.enabled, "public": wanted.is_public}
    record(actor, "trigger.changed" if before else "trigger.created", f"{deployment_name}/{name}", **facts)
    return _named(actor, deployment, name)


def _new_trigger(deployment: Deployment, name: str, wanted: Settings) -> Trigger:
    if deployment.triggers.count() >= MOST_TRIGGERS:
        raise Refusal(409, "too-many", f"A deployment may have at most {MOST_TRIGGERS} triggers. Delete one first.")
    trigger = Trigger(workspace_id=deployment.workspace_id, deployment=deployment, name=name, kind=wanted.type)
    renew_key(trigger)
    return trigger


def _set_signing_secret(trigger: Trigger, wanted: WebhookIn) -> None:
    if wanted.signing_secret is not None:
        trigger.signing_secret = wanted.signing_secret.strip()
        check_secret(wanted.signature, trigger.signing_secret)
    elif (trigger.stored_settings or {}).get("signature") != wanted.signature:
        trigger.signing_secret = ""


def _times(settings: Settings | None) -> tuple[str, str, bool] | None:
    return (settings.cron, settings.time_zone, settings.enabled) if isinstance(settings, Schedule) else None


def _first_firing(schedule: Schedule) -> datetime | None:
    return next(firings(schedule.cron, schedule.time_zone, now()), None) if schedule.enabled else None


def _mailbox(trigger: Trigger, wanted: Mail) -> str | None:
    if wanted.mailbox and RUN_MAILBOX.fullmatch(wanted.mailbox):
        raise Refusal(422, "invalid-request", "mailbox: This is how a run's address looks. Choose another.")
    if wanted.replies_only:
        return None
    return wanted.mailbox or trigger.mailbox or _made_up_mailbox(trigger)


def _made_up_mailbox(trigger: Trigger) -> str:
    return f"{trigger.deployment.name[:40].lower()}.{secrets.token_hex(8)}"


def _save(trigger: Trigger) -> None:
    try:
        trigger.save()
    except IntegrityError:
        detail = f'Another trigger has the mailbox "{trigger.mailbox}". Choose another.'
        raise Refusal(409, "mailbox-taken", detail) from None


@transaction.atomic
def rotate_trigger(actor: Actor, deployment: str, name: str) -> Trigger:
    trigger = managed_trigger(actor, deployment, name)
    renew_key(trigger)
    if isinstance(trigger.settings, Mail) and trigger.mailbox and not trigger.settings.mailbox:
        trigger.mailbox = _made_up_mailbox(trigger)
    trigger.save(update_fields=["key", "key_digest", "mailbox", "updated_at"])
    record(actor, "trigger.rotated", f"{deployment}/{name}")
    return trigger


@transaction.atomic
def delete_trigger(actor: Actor, deployment: str, name: str) -> None:
    managed_trigger(actor, deployment, name).delete()
    record(actor, "trigger.deleted", f"{deployment}/{name}")
