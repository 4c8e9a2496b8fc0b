"""Each trigger's record of what came in."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal
from uuid import UUID

from django.db import transaction

from editor.rest.problems import Refusal
from editor.triggers.models import Delivery, Trigger
from runtime.language.data import Json
from runtime.language.values import as_text

Status = Literal["started", "signalled", "duplicate", "ignored", "skipped", "refused"]

KEPT_OF_EACH_STATUS = 100
"""Counted apart, so that a flood of refusals does not push out the rest."""
LONGEST_PREVIEW = 2000


@dataclass(frozen=True, slots=True)
class Source:
    name: str
    """Who or what it came from, in a few words."""
    content: Json = None
    is_test: bool = False


@dataclass(frozen=True, slots=True)
class Outcome:
    status: Status
    run_id: UUID | None = None
    reason: str | None = None
    refusal: Refusal | None = None


def refused(refusal: Refusal) -> Outcome:
    return Outcome("refused", reason=refusal.detail, refusal=refusal)


@transaction.atomic
def deliver(trigger: Trigger, source: Source, act: Callable[[], Outcome]) -> Outcome:
    outcome = attempt(act)
    record(trigger, source, outcome)
    return outcome


def attempt(act: Callable[[], Outcome]) -> Outcome:
    """If `act` raises a refusal, whatever it had stored is undone."""
    try:
        with transaction.atomic():
            return act()
    except Refusal as refusal:
        return refused(refusal)


@transaction.atomic
def record(trigger: Trigger, source: Source, outcome: Outcome) -> Delivery:
    facts = {
        "source": source.name[:200],
        "reason": outcome.reason and outcome.reason[:LONGEST_PREVIEW],
        "preview": None if source.content is None else as_text(source.content)[:LONGEST_PREVIEW],
        "test": source.is_test,
    }
    delivery = trigger.deliveries.create(status=outcome.status, run_id=outcome.run_id, facts=facts)
    old = trigger.deliveries.filter(status=outcome.status).order_by("-id").values("id")[KEPT_OF_EACH_STATUS:]
    # Racing deliveries would otherwise queue up behind the same old row.
    if unlocked := list(Delivery.objects.filter(id__in=old).select_for_update(skip_locked=True).values_list("id")):
        Delivery.objects.filter(id__in=[row[0] for row in unlocked]).delete()
    return delivery
