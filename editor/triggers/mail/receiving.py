"""From a mail to a run, or to a signal."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from uuid import UUID, uuid4

from editor.db.calls import in_database
from editor.db.writer import write
from editor.files.services import Arrival, arrival
from editor.rest.problems import Refusal
from editor.runs.models import Run
from editor.runs.plans import plan_for
from editor.triggers.deliveries import Outcome, Source, deliver
from editor.triggers.firing import input_for, keep_files, require_enabled, signal_run, start_run
from editor.triggers.mail.guards import require_allowed, require_no_loop
from editor.triggers.mail.routing import Route, route_for
from editor.triggers.mail.threads import thread_and_latest_run
from editor.triggers.models import Receipt, Trigger, digest
from editor.triggers.shapes import Mail
from providers.mail.reading import Letter, UnreadableMail, read_letter
from runtime.engine.plan import Plan
from runtime.language.data import JsonObject
from runtime.nodes.await_signal import AwaitSignal
from runtime.nodes.on_trigger import OnTrigger


async def receive_mail(
    raw: bytes, recipients: Sequence[str], *, workspace_id: int | None = None, is_bounce: bool = False
) -> list[tuple[Trigger, Outcome]]:
    """Returns once all is stored. With no `recipients`, they are those in the headers."""
    letter, files = await asyncio.to_thread(_opened, raw)
    letter = replace(letter, is_automatic_reply=True) if is_bounce else letter
    addresses = dict.fromkeys(recipients or [*letter.to, *letter.cc])
    found = await in_database(lambda: [route_for(address, letter) for address in addresses])
    routes = dict.fromkeys(route for route in found if route and workspace_id in (None, route.trigger.workspace_id))
    if not routes:
        raise Refusal(404, "not-found", "No trigger or run has any of this mail's addresses.")
    source = Source(letter.sender, f"{letter.subject}\n\n{letter.text}".strip())
    return [
        (route.trigger, await write(deliver, route.trigger, source, partial(_screen, route, letter, files)))
        for route in routes
    ]


def _opened(raw: bytes) -> tuple[Letter, list[Arrival]]:
    try:
        letter = read_letter(raw)
    except UnreadableMail as error:
        raise Refusal(400, "bad-request", str(error)) from error
    return letter, [arrival(each.name, each.media_type, each.content) for each in letter.attachments]


def _screen(route: Route, letter: Letter, files: list[Arrival]) -> Outcome:
    if letter.is_automatic_reply:
        return Outcome("ignored", reason="It is a bounce or an automatic reply, which could start a loop.")
    require_enabled(route.trigger)
    return accept(route, letter, files)


def accept(route: Route, letter: Letter, files: list[Arrival]) -> Outcome:
    trigger, mail = route.trigger, route.trigger.settings
    assert isinstance(mail, Mail)
    require_allowed(mail, letter)
    if route.run_id:  # Racing replies to a run that has ended must not each start one.
        Trigger.objects.locked().get(id=trigger.pk)
    thread, run_id = thread_and_latest_run(trigger, route.run_id) if route.run_id else (None, None)
    receipt, is_new = _receipt(trigger, letter, thread)
    if not is_new:
        return Outcome("duplicate", receipt.run_id)
    require_no_loop(trigger, mail, letter, is_reply=run_id is not None)
    event = _event(letter, files)
    outcome = (run_id and _signal(trigger, mail, run_id, event)) or _start(trigger, mail, event, thread)
    receipt.run_id, receipt.thread = outcome.run_id, thread or outcome.run_id
    receipt.save(update_fields=["run", "thread"])
    keep_files(trigger, files)
    return outcome


def _receipt(trigger: Trigger, letter: Letter, thread: UUID | None) -> tuple[Receipt, bool]:
    """Of racing duplicates, the second waits here for the first."""
    references = [*letter.references, letter.message_id] if letter.message_id else letter.references
    return trigger.receipts.get_or_create(
        message=digest(letter.sender, letter.message_id or uuid4()),
        answers=thread.hex if thread else "",
        defaults={"hops": letter.hops, "reply_to": digest(letter.reply_to), "references": references},
    )


def _event(letter: Letter, files: list[Arrival]) -> JsonObject:
    return {
        "from": letter.sender,
        "fromName": letter.sender_name,
        "replyTo": letter.reply_to,
        "to": letter.to,
        "cc": letter.cc,
        "subject": letter.subject,
        "text": letter.text,
        "html": letter.html,
        "attachments": [file.reference for file in files],
        "messageId": letter.message_id,
    }


def _signal(trigger: Trigger, mail: Mail, run_id: UUID, event: JsonObject) -> Outcome | None:
    """None if the run has ended, or has no node that waits for mail."""
    version = Run.objects.values_list("version_id", "version__hash").get(id=run_id)
    name = _signal_name(mail, plan_for(*version, {}))
    return signal_run(trigger, run_id, name, event) if name else None


def _signal_name(mail: Mail, plan: Plan) -> str | None:
    nodes = (node for program in plan.programs.values() for node in program.nodes.values())
    names = {node.signal for node in nodes if isinstance(node, AwaitSignal | OnTrigger)}
    # Never a workflow's only signal whatever its name: a reply could then stand in for one such as `payment-received`.
    return next((name for name in ([mail.signal] if mail.signal else ["mail", "message"]) if name in names), None)


def _start(trigger: Trigger, mail: Mail, event: JsonObject, thread: UUID | None) -> Outcome:
    if mail.replies_only:
        raise Refusal(409, "run-ended", "The run that this mail answers has ended, or does not wait for mail.")
    run_id, user = uuid4(), f"mail:{event['from']}"
    outcome = start_run(trigger, input_for(trigger, event, event), user, thread=str(thread or run_id), run_id=run_id)
    first = trigger.plan.root.nodes[trigger.plan.root.workflow.start]
    # Such a workflow begins by waiting for the mail that has just started it.
    if isinstance(first, OnTrigger) and first.signal == _signal_name(mail, trigger.plan):
        signal_run(trigger, run_id, first.signal, event)
    return outcome
