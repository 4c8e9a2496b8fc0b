"""From a bearer token or a session to an Actor."""

import asyncio
from collections.abc import Awaitable

from django.contrib.auth.base_user import AbstractBaseUser
from django.contrib.auth.models import AnonymousUser
from django.http import HttpRequest
from ninja.security.http import HttpAuthBase
from ninja.utils import check_csrf

from editor.accounts.actors import Actor
from editor.accounts.models import Membership, token_digest
from editor.database import in_database, sql
from editor.problems import Refusal

# Every API call runs this, and the ORM takes several times longer to write it than the database to answer.
_TOKEN_OWNER = """
    SELECT token.workspace_id, person.id, person.username, membership.role, token.is_agent
    FROM accounts_token token
    JOIN accounts_membership membership ON membership.id = token.membership_id
    JOIN accounts_user person ON person.id = membership.user_id
    WHERE token.digest = %s AND person.is_active
"""


class ApiRequest(HttpRequest):
    actor: Actor


def actor_for_token(token: str) -> Actor | None:
    row = sql(_TOKEN_OWNER, token_digest(token)).fetchone()
    return Actor(*row) if row else None


def actor_for_user(user: AbstractBaseUser | AnonymousUser) -> Actor | None:
    """A browser session works in the first workspace that its user joined."""
    if not (user.is_authenticated and user.is_active):
        return None
    membership = Membership.objects.filter(user_id=user.pk).order_by("id").first()
    if membership is None:
        return None
    return Actor(membership.workspace_id, user.pk, user.get_username(), membership.role)


def bearer_token(authorization: str) -> str | None:
    scheme, _, token = authorization.partition(" ")
    return token.strip() if scheme.lower() == "bearer" else None


def authenticate(request: ApiRequest) -> Actor:
    """Sets `request.actor`. With a bearer token this needs no middleware."""
    token = bearer_token(request.META.get("HTTP_AUTHORIZATION", ""))
    request.actor = _session_actor(request) if token is None else _token_actor(token)
    return request.actor


def _token_actor(token: str) -> Actor:
    if actor := actor_for_token(token):
        return actor
    raise Refusal(401, "invalid-token", "This token is unknown or revoked. Make one with `flowyard token create`.")


def _session_actor(request: HttpRequest) -> Actor:
    actor = actor_for_user(getattr(request, "user", AnonymousUser()))
    if actor is None:
        raise Refusal(401, "unauthenticated", "Sign in, or send the header `Authorization: Bearer TOKEN`.")
    if check_csrf(request):
        raise Refusal(403, "csrf", "Send the `csrftoken` cookie's value in `X-CSRFToken`, or reload the page.")
    return actor


class BearerOrSession(HttpAuthBase):
    openapi_scheme = "bearer"

    def __init__(self) -> None:
        super().__init__()
        # So that ninja calls this directly for either kind of view, and awaits the result for an async one.
        self.is_async = True

    def __call__(self, request: ApiRequest) -> Actor | Awaitable[Actor]:  # type: ignore[override]
        try:
            asyncio.get_running_loop()
        except RuntimeError:
            return authenticate(request)
        return in_database(authenticate, request)
