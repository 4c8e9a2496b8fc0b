"""From a message or a filled-in form to a run, or to a signal."""

from functools import partial
from typing import Any
from uuid import UUID

from django.db import transaction
from pydantic import Field

from editor.rest.problems import Refusal
from editor.rest.shapes import In
from editor.runs.storage.reading import last_seq
from editor.triggers.deliveries import Outcome, Source, attempt, record, refused
from editor.triggers.firing import input_for, signal_run, start_run
from editor.triggers.hosted.conversing import SIGNAL, listener_of, takes_attachments
from editor.triggers.hosted.visitors import Visit, rate_refusal, require_own_files
from editor.triggers.models import Turn, digest
from editor.triggers.shapes import Form
from runtime.language.data import JsonObject
from runtime.ports import FileReference

LONGEST_MESSAGE = 20_000


class FormIn(In):
    key: UUID
    values: Any


class Attached(In):
    file_id: str
    name: str
    media_type: str
    size: int


class MessageIn(In):
    key: UUID
    thread: UUID
    text: str = Field(min_length=1, max_length=LONGEST_MESSAGE)
    attachments: list[Attached] = Field([], max_length=10)


@transaction.atomic
def take_turn(visit: Visit, sent: FormIn | MessageIn) -> Outcome:
    refusal = rate_refusal(visit)
    outcome = refused(refusal) if refusal else attempt(partial(accept, visit, sent))
    record(visit.trigger, Source(visit.source, sent.values if isinstance(sent, FormIn) else sent.text), outcome)
    return outcome


def accept(visit: Visit, sent: FormIn | MessageIn) -> Outcome:
    turn, is_new = visit.trigger.turns.get_or_create(visitor=visit.user, key=sent.key)
    if not is_new:
        return Outcome("duplicate", turn.run_id)
    require_own_files(visit, sent.model_dump(by_alias=True))
    if isinstance(sent, FormIn):
        outcome = start_run(visit.trigger, sent.values, visit.user, member=visit.member)
    else:
        outcome = _say(visit, turn, sent)
    turn.run_id = outcome.run_id
    turn.save()
    return outcome


def _say(visit: Visit, turn: Turn, sent: MessageIn) -> Outcome:
    trigger, event = visit.trigger, sent.model_dump(by_alias=True, include={"text", "attachments"})
    turn.thread, turn.said = sent.thread, event
    # The page chooses `sent.thread`, so it must not be able to name someone else's.
    thread = digest(trigger.pk, visit.user, sent.thread)[:32]
    start = partial(start_run, trigger, thread=thread, member=visit.member)
    if listener_of(trigger.plan) is None:
        return start(input_for(trigger, event, default_input(event, takes_attachments(trigger.plan))), visit.user)
    earlier = trigger.turns.filter(visitor=visit.user, thread=sent.thread).exclude(signal_after=None)
    run_id, payload = earlier.order_by("-id").values_list("run_id", flat=True).first(), event | {"id": str(sent.key)}
    turn.signal_after = last_seq(run_id.hex) if run_id else 0
    if run_id and (outcome := signal_run(trigger, run_id, SIGNAL, payload, visit.member)):
        return outcome
    outcome, turn.signal_after = start(input_for(trigger, event, {}), visit.user, key=f"{thread}:{run_id}"), 0
    assert outcome.run_id
    signal_run(trigger, outcome.run_id, SIGNAL, payload, visit.member)
    return Outcome("started" if outcome.status == "started" else "signalled", outcome.run_id)


def default_input(event: JsonObject, has_attachments: bool) -> JsonObject:
    return {"message": event["text"]} | ({"attachments": event["attachments"]} if has_attachments else {})


def for_visitor(visit: Visit, refusal: Refusal) -> Refusal:
    """Only what is wrong with their own input is theirs to know."""
    is_own_input = refusal.code == "invalid-input" and getattr(visit.page, "input", None) is None
    if refusal.status == 429 or (visit.is_member and not is_own_input):
        return refusal
    if is_own_input:
        return Refusal(422, refusal.code, refusal.detail.partition(" is not valid: ")[2] or refusal.detail)
    noun = "form" if isinstance(visit.page, Form) else "message"
    return Refusal(refusal.status, "unavailable", f"This {noun} cannot be taken right now. Try again later.")


def note_upload(visit: Visit, reference: FileReference) -> None:
    visit.trigger.uploads.get_or_create(visitor=visit.user, sha256=reference["fileId"])
