"""What every trigger does in the end: start or signal a run, with the rights of the person who set it."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from uuid import UUID, uuid4

from editor.accounts.actors import Actor
from editor.accounts.authentication import actor_for_member
from editor.accounts.roles import Role
from editor.files.services import Arrival, store
from editor.rest.problems import Refusal
from editor.runs.services import send_signal
from editor.runs.shapes import StartIn
from editor.runs.starting import Origin, start_deployed
from editor.triggers.deliveries import Outcome
from editor.triggers.models import Trigger
from editor.triggers.shapes import Hosted
from runtime.errors import StepError
from runtime.language.data import Json, JsonObject
from runtime.language.values import compile_value

UNAVAILABLE = 503


def actor_of(trigger: Trigger, member: Actor | None = None) -> Actor:
    """`member` is signed in on its page. Where only the deployment's callers may be, they act for themselves."""
    actor = require_deployer(actor_for_member(trigger.workspace_id, trigger.set_by_id))
    return member if member and trigger.deployment.callers and not trigger.settings.is_public else actor


def require_deployer(setter: Actor | None) -> Actor:
    if setter is None or not setter.has_role(Role.DEPLOYER):
        detail = "The person who set this trigger may no longer deploy. Someone who may has to save it again."
        raise Refusal(UNAVAILABLE, "trigger-orphaned", detail)
    return setter


def require_enabled(trigger: Trigger) -> None:
    if not trigger.settings.enabled:
        raise Refusal(403, "trigger-disabled", "This trigger is disabled.")


def computed(field: str, value: Json, event: JsonObject) -> Json:
    try:
        return compile_value(value)({"event": event})
    except StepError as error:
        raise Refusal(422, "invalid-event", f"The trigger's `{field}` does not fit: {error.message}") from error


def input_for(trigger: Trigger, event: JsonObject, default: Json) -> Json:
    mapping = getattr(trigger.settings, "input", None)
    return default if mapping is None else computed("input", mapping, event)


def start_run(
    trigger: Trigger,
    given: Json,
    user: str,
    *,
    key: str | None = None,
    thread: str | None = None,
    run_id: UUID | None = None,
    member: Actor | None = None,
) -> Outcome:
    """A `key` that this trigger has seen gives the first run."""
    run_id = run_id or uuid4()
    body = StartIn(input=given, context={"trigger": trigger.name} | ({"thread": thread} if thread else {}))
    key = key and f"trigger:{trigger.pk}:{key}"
    # Whoever uses a page is its invoker, and borrows no grants from the person who set it.
    visitor = (member.username if member else user) if isinstance(trigger.settings, Hosted) else None
    with _deferring(*(["grant-not-held"] if visitor else [])):
        origin = Origin(trigger.kind, user, visitor)
        run = start_deployed(actor_of(trigger, member), trigger.deployment.name, run_id, body, key, origin)
    return Outcome("started" if run.id == run_id else "duplicate", run.id)


def signal_run(trigger: Trigger, run_id: UUID, name: str, payload: Json, member: Actor | None = None) -> Outcome | None:
    """None if the run has ended."""
    try:
        with _deferring():
            send_signal(actor_of(trigger, member), run_id, name, payload, None)
    except Refusal as refusal:
        if refusal.code != "run-ended":
            raise
        return None
    return Outcome("signalled", run_id)


@contextmanager
def _deferring(*final_codes: str) -> Iterator[None]:
    """If nothing is wrong with what was sent, the sender should try again later."""
    try:
        yield
    except Refusal as refusal:
        if refusal.status == 422 or refusal.code in final_codes:
            raise
        raise Refusal(UNAVAILABLE, refusal.code, refusal.detail) from refusal


def keep_files(trigger: Trigger, files: Iterable[Arrival]) -> None:
    """Called in the transaction that starts or signals the run, so they are on disk before it can be seen."""
    for file in sorted(files, key=lambda file: file.reference["fileId"]):  # In one order, so that none deadlock.
        store(trigger.workspace_id, file)
