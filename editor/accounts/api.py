from datetime import datetime

from ninja import Router
from pydantic import AwareDatetime, Field

from editor.accounts import tokens
from editor.accounts.authentication import ApiRequest
from editor.accounts.models import Membership, Token
from editor.accounts.roles import Role
from editor.connections.services import model_roles
from editor.rest.paging import Page, paginate
from editor.rest.shapes import In, Out, Text
from runtime.language.data import JsonObject

router = Router(tags=["accounts"], by_alias=True)


class MeOut(Out):
    username: str
    role: Role
    groups: list[str]
    workspace: str
    is_operator: bool
    has_model: bool


class TokenIn(In):
    label: Text = Field("", max_length=100)
    agent: bool = Field(False, description="It can neither answer requests nor approve grants.")
    scopes: list[str] = Field([], max_length=50, description="With none, it may do whatever its user may.")
    expires_at: AwareDatetime | None = None


class TokenOut(Out):
    id: int
    label: str
    agent: bool
    scopes: list[str]
    expires_at: datetime | None
    created_at: datetime


class NewTokenOut(TokenOut):
    token: str = Field(description="It cannot be shown again.")


@router.get("/me", response=MeOut)
def get_me(request: ApiRequest) -> MeOut:
    actor = request.actor
    membership = Membership.objects.visible_to(actor).select_related("user", "workspace").get(user_id=actor.user_id)
    return MeOut(
        username=actor.username,
        role=actor.role,
        groups=actor.groups,
        workspace=membership.workspace.name,
        is_operator=membership.user.is_superuser,
        has_model=bool(model_roles(actor.workspace_id)),
    )


@router.get("/tokens", response=Page[TokenOut])
def list_tokens(request: ApiRequest, cursor: str | None = None) -> Page[JsonObject]:
    """The caller's own, latest first."""
    return paginate(tokens.own_tokens(request.actor), cursor, order=["-id"], show=show_token)


@router.post("/tokens", response={201: NewTokenOut})
def create_token(request: ApiRequest, body: TokenIn) -> JsonObject:
    actor, limits = request.actor, body.model_dump(exclude={"agent"})
    tokens.require_full_access(actor)
    token, text = tokens.create_token(actor.workspace_id, actor.username, by=actor, is_agent=body.agent, **limits)
    return show_token(token) | {"token": text}


@router.delete("/tokens/{int:token_id}", response={204: None})
def revoke_token(request: ApiRequest, token_id: int) -> None:
    tokens.revoke_token(request.actor, tokens.own_tokens(request.actor), token_id)


def show_token(token: Token) -> JsonObject:
    return vars(token) | {"agent": token.is_agent, "scopes": token.scopes.split()}
