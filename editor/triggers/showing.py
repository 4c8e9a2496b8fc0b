"""Triggers and their deliveries, as the API gives them."""

from contextlib import suppress
from datetime import datetime
from itertools import islice
from uuid import UUID

from django.conf import settings as django_settings
from django.utils.timezone import now
from pydantic import Field

from editor.accounts.authentication import ApiRequest
from editor.deployments.services import managed_deployment
from editor.problems import Refusal
from editor.shapes import Out
from editor.triggers.deliveries import Status
from editor.triggers.keys import key_of
from editor.triggers.mail.addresses import address_for
from editor.triggers.models import Delivery, Trigger
from editor.triggers.readiness import problem_of
from editor.triggers.schedules.cron import firings, in_words
from editor.triggers.shapes import Hosted, Schedule, Settings
from runtime.engine.journal import Status as RunStatus

FIRINGS_SHOWN = 5


class TimesOut(Out):
    words: str
    next: list[datetime]


class DeliveryOut(Out):
    id: int
    at: datetime
    status: Status
    source: str
    reason: str | None
    preview: str | None = Field(description="The start of what came in.")
    test: bool
    run: UUID | None
    run_status: RunStatus | None


class TriggerOut(Out):
    name: str
    deployment: str
    settings: Settings
    address: str | None = Field(
        description="A URL or a mail address. A webhook's or mailbox's is given only to those who may change it."
    )
    times: TimesOut | None
    problem: str | None = Field(description="Why it cannot work as it is.")
    last_delivery: DeliveryOut | None
    can_change: bool
    set_by: str
    updated_at: datetime


def show_times(cron: str, zone: str) -> TimesOut:
    return TimesOut(words=in_words(cron), next=list(islice(firings(cron, zone, now()), FIRINGS_SHOWN)))


def show_delivery(delivery: Delivery) -> DeliveryOut:
    run_status = Delivery.objects.filter(id=delivery.pk).values_list("run__status", flat=True).first()
    known = {"id": delivery.pk, "at": delivery.at, "status": delivery.status, "run": delivery.run_id}
    return DeliveryOut.model_validate(known | delivery.facts | {"run_status": run_status})


def show_trigger(request: ApiRequest, trigger: Trigger) -> TriggerOut:
    settings, can_change = trigger.settings, _can_change(request, trigger)
    last = trigger.deliveries.order_by("-id").first()
    return TriggerOut(
        name=trigger.name,
        deployment=trigger.deployment.name,
        settings=settings,
        address=_address(request, trigger) if can_change or isinstance(settings, Hosted) else None,
        times=show_times(settings.cron, settings.time_zone) if isinstance(settings, Schedule) else None,
        problem=problem_of(trigger),
        last_delivery=last and show_delivery(last),
        can_change=can_change,
        set_by=trigger.set_by.get_username(),
        updated_at=trigger.updated_at,
    )


def _can_change(request: ApiRequest, trigger: Trigger) -> bool:
    with suppress(Refusal):
        return bool(managed_deployment(request.actor, trigger.deployment.name))
    return False


def _address(request: ApiRequest, trigger: Trigger) -> str | None:
    if trigger.kind in ("mail", "schedule"):
        return address_for(trigger.mailbox)
    with suppress(Refusal):
        path = f"/{trigger.kind}/{key_of(trigger)}"
        return f"{django_settings.PUBLIC_URL}{path}" if django_settings.PUBLIC_URL else request.build_absolute_uri(path)
    return None
