"""Who is on a hosted page, and what they may do there."""

import math
import secrets
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

from django.http import HttpRequest

from editor.accounts.actors import Actor
from editor.accounts.authentication import actor_for_member
from editor.deployments.access import require_caller
from editor.rest.problems import Refusal
from editor.triggers.keys import find_by_key
from editor.triggers.models import Trigger, digest
from editor.triggers.outsiders import address_of
from editor.triggers.shapes import Chat, Form
from editor.triggers.throttle import is_over
from runtime.language.data import Json

COOKIE = "flowyard_visitor"
MOST_A_MINUTE = 20
MOST_MIB_AN_HOUR = 100
"""Of uploads from one address. All visitors together get 1 MiB for each of `hourlyLimit`, and at least this."""
UNUSED_DAYS = 1


@dataclass(frozen=True, slots=True)
class Visit:
    trigger: Trigger
    page: Form | Chat
    user: str
    """A member's name, or else one made from the cookie."""
    member: Actor | None
    address: str
    cookie: str

    @property
    def is_member(self) -> bool:
        return self.member is not None

    @property
    def source(self) -> str:
        return self.user if self.is_member else f"{self.user[:16]} at {self.address}"


def visit_of(request: HttpRequest, kind: str, key: str) -> Visit:
    trigger = find_by_key(kind, key)
    page = trigger.settings
    assert isinstance(page, Form | Chat)
    member = actor_for_member(trigger.workspace_id, request.user.pk) if request.user.pk else None
    if not (member or page.public):
        if request.user.is_authenticated:
            raise Refusal(403, "forbidden", "This page is for the members of another workspace.")
        raise Refusal(401, "unauthenticated", "Sign in to use this page.")
    if member and not page.public and trigger.deployment.callers:
        require_caller(member, trigger.deployment.name, trigger.deployment.callers)
    if not page.enabled:
        raise Refusal(403, "trigger-disabled", "This page is closed for now.")
    cookie = request.COOKIES.get(COOKIE, "")
    cookie = cookie if len(cookie) == 43 else secrets.token_urlsafe(32)
    user = member.username if member else f"visitor:{digest(trigger.pk, cookie)[:32]}"
    return Visit(trigger, page, user, member, address_of(request), cookie)


def rate_refusal(visit: Visit) -> Refusal | None:
    """By network address, since a visitor can have any number of cookies. Not raised, so that the count is kept."""
    if is_over(MOST_A_MINUTE, 60, "page", visit.trigger.pk, visit.user if visit.is_member else visit.address):
        return Refusal(429, "rate-limited", "That was too much at once. Wait a minute and try again.")
    if not visit.is_member and is_over(visit.page.hourly_limit, 3600, "page", visit.trigger.pk):
        return Refusal(429, "rate-limited", "This page has had all it can take this hour. Try again later.")
    return None


def upload_refusal(visit: Visit, size: int) -> Refusal | None:
    if (refusal := rate_refusal(visit)) or visit.is_member:
        return refusal
    is_over_mib = partial(_is_over_mib, size, "uploads", visit.trigger.pk)
    if is_over_mib(visit.address, most=MOST_MIB_AN_HOUR):
        return Refusal(429, "rate-limited", f"You can upload {MOST_MIB_AN_HOUR} MiB an hour. Try again later.")
    if is_over_mib(most=max(visit.page.hourly_limit, MOST_MIB_AN_HOUR)):
        return Refusal(429, "rate-limited", "This page has had all the files it can take this hour. Try again later.")
    return None


def _is_over_mib(size: int, *what: object, most: int) -> bool:
    """Counts in KiB, since bytes would overflow the column."""
    return is_over(most * 1024, 3600, *what, amount=math.ceil(size / 1024))


def require_own_files(visit: Visit, value: Json) -> None:
    wanted = set(_file_ids(value))
    own = visit.trigger.uploads.filter(visitor=visit.user).values_list("sha256", flat=True)
    if wanted and not wanted.issubset(own):
        raise Refusal(422, "invalid-input", "A file was not uploaded on this page. Choose it again.")


def _file_ids(value: Json) -> Iterator[str]:
    if isinstance(value, dict) and "fileId" in value:
        yield str(value["fileId"])
    for inner in value.values() if isinstance(value, dict) else value if isinstance(value, list) else ():
        yield from _file_ids(inner)
