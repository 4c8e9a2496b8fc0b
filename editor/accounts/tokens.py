"""API tokens. Only a digest of each is stored."""

from collections.abc import Iterable
from datetime import datetime

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from editor.accounts.actors import Actor, server_actor
from editor.accounts.models import Membership, Token
from editor.accounts.scopes import checked_scopes
from editor.audit.log import record
from editor.rest.problems import Refusal, not_found


@transaction.atomic
def create_token(
    workspace_id: int,
    username: str,
    *,
    by: Actor | None = None,
    is_agent: bool = False,
    label: str = "",
    scopes: Iterable[str] = (),
    expires_at: datetime | None = None,
) -> tuple[Token, str]:
    """The token, and its text, which cannot be had again."""
    membership = Membership.objects.in_workspace(workspace_id).filter(user__username=username).first()
    if membership is None:
        raise not_found("user", username)
    if expires_at and expires_at <= timezone.now():
        raise Refusal(422, "already-expired", "That time has passed. Give a later one, or none.")
    token = Token(workspace_id=workspace_id, membership=membership, is_agent=is_agent, label=label[:100])
    token.scopes, token.expires_at = " ".join(checked_scopes(scopes)), expires_at
    text = token.generate()
    token.save()
    facts = {"id": token.pk, "user": username, "agent": is_agent, "scopes": token.scopes.split()}
    record(by or server_actor(workspace_id), "token.created", token, **facts)
    return token, text


def require_full_access(actor: Actor) -> None:
    """A narrowed token could otherwise make itself a wider one."""
    actor.require_person("manage tokens")
    if actor.is_narrowed:
        detail = "A token with scopes or an expiry cannot manage tokens. Sign in, or use one with neither."
        raise Refusal(403, "out-of-scope", detail)


def own_tokens(actor: Actor) -> QuerySet[Token]:
    require_full_access(actor)
    return Token.objects.visible_to(actor).filter(membership__user=actor.user_id)


@transaction.atomic
def revoke_token(actor: Actor, tokens: QuerySet[Token], token_id: int) -> None:
    if (token := tokens.filter(id=token_id).first()) is None:
        raise not_found("token", token_id)
    record(actor, "token.revoked", token, id=token_id, user=token.membership.user.username)
    token.delete()
