"""From a bearer token or a session to an Actor."""

import asyncio
from collections.abc import Awaitable
from itertools import groupby
from typing import Any

from django.contrib.auth.base_user import AbstractBaseUser
from django.contrib.auth.models import AnonymousUser
from django.db import connection
from django.http import HttpRequest
from django.utils import timezone
from ninja.security.http import HttpAuthBase
from ninja.utils import check_csrf

from editor.accounts.actors import Actor
from editor.accounts.choosing import COOKIE, HEADER
from editor.accounts.models import token_digest
from editor.accounts.roles import RANKS
from editor.accounts.scopes import is_open_to_callers
from editor.db.calls import in_database, sql
from editor.rest.problems import Refusal

_WITH_GROUPS = """
    JOIN accounts_user person ON person.id = membership.user_id AND person.is_active
    LEFT JOIN accounts_group_members link ON link.membership_id = membership.id
    LEFT JOIN accounts_group team ON team.id = link.group_id
"""
_MEMBER_COLUMNS = "membership.workspace_id, person.id, person.username, membership.role, team.name, team.role"
# Every API call runs one of these, and the ORM takes several times longer to write it than the database to answer.
_TOKEN_OWNER = f"""
    SELECT {_MEMBER_COLUMNS}, token.is_agent, token.scopes, token.expires_at, token.id, '' FROM accounts_token token
    JOIN accounts_membership membership ON membership.id = token.membership_id {_WITH_GROUPS}
    WHERE token.digest = %s AND (token.expires_at IS NULL OR token.expires_at > %s)
"""
_MEMBER = f"""
    SELECT {_MEMBER_COLUMNS}, false, '', NULL, NULL, workspace.name FROM accounts_membership membership
    JOIN accounts_workspace workspace ON workspace.id = membership.workspace_id {_WITH_GROUPS}
    WHERE membership.user_id = %s ORDER BY membership.id
"""


class ApiRequest(HttpRequest):
    actor: Actor


def actor_for_token(token: str) -> Actor | None:
    """None also for a token that only runs deployments, since that is good for a few API calls alone."""
    actor = token_owner(token)
    return None if actor is None or actor.only_runs else actor


def actor_for_user(
    user: AbstractBaseUser | AnonymousUser, *, named: str | None = None, preferred: str | None = None
) -> Actor | None:
    """In the `named` workspace or not at all. With none named, in the `preferred` one or the first that they joined."""
    return _chosen(_actors_of(user.pk), named, preferred)


def actor_for_browser(request: HttpRequest, named: str | None) -> Actor | None:
    """A change must name its workspace if there is a choice: another tab may have switched since the page was shown."""
    actors = _actors_of(request.user.pk)
    if len(actors) > 1 and not named and request.method not in ("GET", "HEAD"):
        detail = f"You are in several workspaces. Reload the page, or name one in the header `{HEADER}`."
        raise Refusal(403, "workspace-not-named", detail)
    return _chosen(actors, named, request.COOKIES.get(COOKIE))


def actor_for_member(workspace_id: int, user_id: int) -> Actor | None:
    """For acting on someone's behalf. None if they are no longer an active member."""
    return next((actor for actor in _actors_of(user_id) if actor.workspace_id == workspace_id), None)


def _actors_of(user_id: int | None) -> list[Actor]:
    rows = sql(_MEMBER, user_id).fetchall() if user_id else []
    return [_actor_of(list(of_workspace)) for _, of_workspace in groupby(rows, key=lambda row: row[0])]


def _chosen(actors: list[Actor], named: str | None, preferred: str | None) -> Actor | None:
    by_name = {actor.workspace: actor for actor in actors}
    return by_name.get(named) if named else by_name.get(preferred or "") or next(iter(actors), None)


def token_owner(token: str) -> Actor | None:
    now = connection.ops.adapt_datetimefield_value(timezone.now())
    rows = sql(_TOKEN_OWNER, token_digest(token), now).fetchall()
    return _actor_of(rows) if rows else None


def _actor_of(rows: list[Any]) -> Actor:
    """There is one row for each of the person's groups."""
    workspace_id, user_id, username, own_role, _, _, is_agent, scopes, expires_at, token_id, workspace = rows[0]
    groups = {row[4]: row[5] for row in rows if row[4]}
    role = max([own_role, *groups.values()], key=RANKS.__getitem__)
    token = (tuple(scopes.split()), bool(scopes or expires_at), token_id)
    return Actor(workspace_id, user_id, username, role, bool(is_agent), tuple(sorted(groups)), *token, workspace)


def bearer_token(authorization: str) -> str | None:
    scheme, _, token = authorization.partition(" ")
    return token.strip() if scheme.lower() == "bearer" else None


def authenticate(request: ApiRequest) -> Actor:
    """Sets `request.actor`. With a bearer token this needs no middleware."""
    token = bearer_token(request.META.get("HTTP_AUTHORIZATION", ""))
    request.actor = _session_actor(request) if token is None else _token_actor(request, token)
    return request.actor


def _token_actor(request: HttpRequest, token: str) -> Actor:
    if (actor := token_owner(token)) is None:
        detail = "This token is unknown, expired or revoked. Make one with `flowyard token create`."
        raise Refusal(401, "invalid-token", detail)
    if actor.only_runs and not is_open_to_callers(request.method, request.path):
        raise Refusal(403, "out-of-scope", 'This token only starts and follows runs. Use one with the scope "read".')
    return actor


def _session_actor(request: HttpRequest) -> Actor:
    if not getattr(request, "user", AnonymousUser()).is_authenticated:
        raise Refusal(401, "unauthenticated", "Sign in, or send the header `Authorization: Bearer TOKEN`.")
    if check_csrf(request):
        raise Refusal(403, "csrf", "Send the `csrftoken` cookie's value in `X-CSRFToken`, or reload the page.")
    if (actor := actor_for_browser(request, request.headers.get(HEADER))) is None:
        raise Refusal(403, "no-workspace", "You are not a member of this workspace. One of its admins can invite you.")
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
