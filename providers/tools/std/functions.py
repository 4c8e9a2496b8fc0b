"""What each built-in tool does."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from providers.http.client import GuardedHttp
from providers.lazy import preload
from providers.mail.threads import FindThread
from providers.tools.marking import tool
from providers.tools.source import Resource, Source
from providers.tools.std import shapes
from providers.tools.std.memory import Memory
from providers.tools.std.prefixes import is_covered
from runtime.errors import CallError
from runtime.language.data import Json
from runtime.language.values import as_text
from runtime.ports import HttpRequest, ToolContext

MOST_MEMORY_BYTES = 1_000_000
MOST_RESOURCE_BYTES = 1_000_000


@dataclass(frozen=True, slots=True)
class Caller:
    run: ToolContext
    memory: Memory
    http: GuardedHttp
    source_named: Callable[[str], Source]
    find_thread: FindThread

    def owner_of(self, place: shapes.Place) -> str:
        """Runs without a user have a memory of their own, apart from the shared one."""
        user = self.run.context.get("user")
        return "shared" if place.shared else "nobody" if user is None else f"user:{as_text(user)}"


@tool
async def memory_get(wanted: shapes.Get, caller: Caller) -> shapes.Recalled:
    """Read a value that an earlier run stored."""
    value = await caller.memory.get(caller.owner_of(wanted), wanted.key)
    return shapes.Recalled(value=wanted.default if value is None else value, found=value is not None)


@tool
async def memory_set(given: shapes.Set, caller: Caller) -> shapes.Stored:
    """Store a value for later runs. Null forgets it."""
    return await _update(given, caller, lambda _: given.value)


@tool
async def memory_append(given: shapes.Append, caller: Caller) -> shapes.Stored:
    """Add to the end of a stored list, starting one if there is none."""

    def extend(current: Json) -> Json:
        if not isinstance(current, list | None):
            raise CallError("tool", f'"{given.key}" does not hold a list. Use another key, or memory_set.')
        extended = [*(current or []), *([given.value] if given.values is None else given.values)]
        return extended[-given.keep :] if given.keep else extended

    return await _update(given, caller, extend)


@tool
async def send_mail(mail: shapes.Mail, caller: Caller) -> shapes.Sent:
    """Send a plain-text mail."""
    await preload("providers.mail.sending")
    from providers.mail import sending

    to = [mail.to] if isinstance(mail.to, str) else mail.to
    message_id = await sending.send_mail(
        to=to,
        cc=mail.cc,
        subject=mail.subject,
        body=mail.body,
        key=caller.run.idempotency_key,
        run_id=caller.run.run_id,
        find_thread=caller.find_thread,
    )
    return shapes.Sent(message_id=message_id)


@tool
async def read_resource(reference: shapes.Reference, caller: Caller) -> shapes.Content:
    """Read the text that a {source, uri} reference points to."""
    if not is_covered(reference.uri, caller.run.resources):
        raise CallError("tool", f"{reference.uri} is not under a prefix in the workflow's permissions.resources.")
    source = caller.run.bindings.get(reference.source, reference.source)
    if reference.source == "http":
        resource = await _download(caller, reference.uri)
    else:
        resource = await caller.source_named(source).read(reference.uri, caller.run.context)
    if len(resource.text.encode()) > MOST_RESOURCE_BYTES:
        raise CallError("tool", f"{reference.uri} is over {MOST_RESOURCE_BYTES:,} bytes.")
    return shapes.Content(uri=reference.uri, mime_type=resource.media_type, text=resource.text)


async def _update(place: shapes.Place, caller: Caller, change: Callable[[Json], Json]) -> shapes.Stored:
    def bounded(current: Json) -> Json:
        changed = change(current)
        if len(json.dumps(changed, ensure_ascii=False).encode(errors="replace")) > MOST_MEMORY_BYTES:
            fix = "Store less, or append with `keep`."
            raise CallError("tool", f'"{place.key}" would be over {MOST_MEMORY_BYTES:,} bytes. {fix}')
        return changed

    await caller.memory.update(caller.owner_of(place), place.key, bounded, caller.run.idempotency_key)
    return shapes.Stored(key=place.key)


async def _download(caller: Caller, url: str) -> Resource:
    covers = partial(is_covered, prefixes=caller.run.resources)
    try:
        answer = await caller.http.fetch(
            HttpRequest("GET", url, ()), covers, "permissions.resources", MOST_RESOURCE_BYTES
        )
    except CallError as error:
        raise CallError("tool", error.message) from None
    if "\0" in answer.text:
        raise CallError("tool", f"{url} is not text, and only text can be read.")
    return Resource(answer.text, answer.media_type or None)
