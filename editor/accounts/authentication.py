"""From a bearer token or a session to an Actor."""

import asyncio
from collections.abc import Awaitable
from typing import Any

from django.contrib.auth.base_user import AbstractBaseUser
from django.contrib.auth.models import AnonymousUser
from django.db import connection
from django.http import HttpRequest
from django.utils import timezone
from ninja.security.http import HttpAuthBase
from ninja.utils import check_csrf

from editor.accounts.actors import Actor
from editor.accounts.models import token_digest
from editor.accounts.roles import RANKS
from editor.accounts.scopes import is_open_to_callers
from editor.database import in_database, sql
from editor.problems import Refusal

_WITH_GROUPS = """
    JOIN accounts_user person ON person.id = membership.user_id AND person.is_active
    LEFT JOIN accounts_group_members link ON link.membership_id = membership.id
    LEFT JOIN accounts_group team ON team.id = link.group_id
"""
_MEMBER_COLUMNS = "membership.workspace_id, person.id, person.username, membership.role, team.name, team.role"
# Every API call runs one of these, and the ORM takes several times longer to write it than the database to answer.
_TOKEN_OWNER = f"""
    SELECT {_MEMBER_COLUMNS}, token.is_agent, token.scopes, token.expires_at, token.id FROM accounts_token token
    JOIN accounts_membership membership ON membership.id = token.membership_id {_WITH_GROUPS}
    WHERE token.digest = %s AND (token.expires_at IS NULL OR token.expires_at > %s)
"""
_MEMBER = f"""
    SELECT {_MEMBER_COLUMNS}, false, '', NULL, NULL FROM accounts_membership membership {_WITH_GROUPS}
    WHERE membership.user_id = %s ORDER BY membership.id
"""


class ApiRequest(HttpRequest):
    actor: Actor


def actor_for_token(token: str) -> Actor | None:
    """None also for a token that only runs deployments, since that is good for a few API calls alone."""
    actor = _token_owner(token)
    return None if actor is None or actor.only_runs else actor


def actor_for_user(user: AbstractBaseUser | AnonymousUser) -> Actor | None:
    """A browser session works in the first workspace that its user joined."""
    rows = sql(_MEMBER, user.pk).fetchall() if user.is_authenticated else []
    return _actor_of([row for row in rows if row[0] == rows[0][0]])


def actor_for_member(workspace_id: int, user_id: int) -> Actor | None:
    """For acting on someone's behalf. None if they are no longer an active member."""
    return _actor_of([row for row in sql(_MEMBER, user_id).fetchall() if row[0] == workspace_id])


def _token_owner(token: str) -> Actor | None:
    now = connection.ops.adapt_datetimefield_value(timezone.now())
    return _actor_of(sql(_TOKEN_OWNER, token_digest(token), now).fetchall())


def _actor_of(rows: list[Any]) -> Actor | None:
    """There is one row for each of the person's groups."""
    if not rows:
        return None
    workspace_id, user_id, username, own_role, _, _, is_agent, scopes, expires_at, token_id = rows[0]
    groups = {row[4]: row[5] for row in rows if row[4]}
    role = max([own_role, *groups.values()], key=RANKS.__getitem__)
    token = (tuple(scopes.split()), bool(scopes or expires_at), token_id)
    return Actor(workspace_id, user_id, username, role, bool(is_agent), tuple(sorted(groups)), *token)


def bearer_token(authorization: str) -> str | None:
    scheme, _, token = authorization.partition(" ")
    return token.strip() if scheme.lower() == "bearer" else None


def authenticate(request: ApiRequest) -> Actor:
    """Sets `request.actor`. With a bearer token this needs no middleware."""
    token = bearer_token(request.META.get("HTTP_AUTHORIZATION", ""))
    request.actor = _session_actor(request) if token is None else _token_actor(request, token)
    return request.actor


def _token_actor(request: HttpRequest, token: str) -> Actor:
    if (actor := _token_owner(token)) is None:
        detail = "This token is unknown, expired or revoked. Make one with `flowyard token create`."
        raise Refusal(401, "invalid-token", detail)
    if actor.only_runs and not is_open_to_callers(request.method, request.path):
        raise Refusal(403, "out-of-scope", 'This token only starts and follows runs. Use one with the scope "read".')
    return actor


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
