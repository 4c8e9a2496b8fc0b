"""Triggers and their deliveries, as the API gives them."""

from contextlib import suppress
from datetime import datetime
from itertools import islice
from uuid import UUID

from django.conf import settings as django_settings
from django.db.models import Max, QuerySet
from django.utils.timezone import now
from pydantic import Field

from editor.accounts.authentication import ApiRequest, actor_for_member
from editor.deployments.access import require_manager
from editor.rest.problems import Refusal
from editor.rest.shapes import Out
from editor.triggers.deliveries import Status
from editor.triggers.keys import key_of
from editor.triggers.mail.addresses import address_for
from editor.triggers.models import Delivery, Trigger
from editor.triggers.readiness import problem_of
from editor.triggers.schedules.cron import firings, in_words
from editor.triggers.shapes import Hosted, Schedule, Settings
from editor.workflows.models import Version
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


def with_run_status(deliveries: QuerySet[Delivery]) -> QuerySet[Delivery]:
    return deliveries.select_related("run").only("trigger", "at", "status", "facts", "run__status")


def show_delivery(delivery: Delivery) -> DeliveryOut:
    known = {"id": delivery.pk, "at": delivery.at, "status": delivery.status, "run": delivery.run_id}
    return DeliveryOut.model_validate(known | delivery.facts | {"run_status": delivery.run and delivery.run.status})


def show_triggers(request: ApiRequest, triggers: list[Trigger]) -> list[TriggerOut]:
    """What they refer to is fetched once for them all."""
    latest = Delivery.objects.filter(trigger__in=triggers).values("trigger").annotate(last=Max("id")).values("last")
    deliveries = {each.trigger_id: each for each in with_run_status(Delivery.objects.filter(id__in=latest))}
    versions = Version.objects.only("hash", "author").in_bulk({each.deployment.version_id for each in triggers})
    setters = {id: actor_for_member(request.actor.workspace_id, id) for id in {each.set_by_id for each in triggers}}
    problems = (problem_of(each, setters[each.set_by_id], versions[each.deployment.version_id]) for each in triggers)
    return [
        _shown(request, trigger, problem, deliveries.get(trigger.pk))
        for trigger, problem in zip(triggers, problems, strict=True)
    ]


def show_trigger(request: ApiRequest, trigger: Trigger) -> TriggerOut:
    return show_triggers(request, [trigger])[0]


def _shown(request: ApiRequest, trigger: Trigger, problem: str | None, last: Delivery | None) -> TriggerOut:
    settings, can_change = trigger.settings, _can_change(request, trigger)
    return TriggerOut(
        name=trigger.name,
        deployment=trigger.deployment.name,
        settings=settings,
        address=_address(request, trigger) if can_change or isinstance(settings, Hosted) else None,
        times=show_times(settings.cron, settings.time_zone) if isinstance(settings, Schedule) else None,
        problem=problem,
        last_delivery=last and show_delivery(last),
        can_change=can_change,
        set_by=trigger.set_by.get_username(),
        updated_at=trigger.updated_at,
    )


def _can_change(request: ApiRequest, trigger: Trigger) -> bool:
    with suppress(Refusal):
        require_manager(request.actor, trigger.deployment.managers)
        return True
    return False


def _address(request: ApiRequest, trigger: Trigger) -> str | None:
    if trigger.kind in ("mail", "schedule"):
        return address_for(trigger.mailbox)
    with suppress(Refusal):
        path = f"/{trigger.kind}/{key_of(trigger)}"
        return f"{django_settings.PUBLIC_URL}{path}" if django_settings.PUBLIC_URL else request.build_absolute_uri(path)
    return None
