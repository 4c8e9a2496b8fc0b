from datetime import datetime
from typing import Annotated

from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from pydantic import AfterValidator, Field, StringConstraints

from editor.accounts.api import TokenOut
from editor.accounts.roles import Role
from editor.rest.shapes import In, Out, Text


def _address_or_nothing(text: str) -> str:
    try:
        if text:
            validate_email(text)
    except ValidationError:
        raise ValueError("Enter one address, such as name@example.com") from None
    return text


_ONE_LINE = "^[^\\x00-\\x1f\\x7f-\\x9f\u2028\u2029]+$"
Title = Annotated[str, StringConstraints(strip_whitespace=True, max_length=60, pattern=_ONE_LINE)]
Email = Annotated[str, StringConstraints(strip_whitespace=True, max_length=254), AfterValidator(_address_or_nothing)]
GroupName = Annotated[str, Field(max_length=50, pattern=r"^[A-Za-z0-9_-]+$")]
Names = Annotated[list[Text], Field(max_length=1000)]
Grants = Annotated[list[Annotated[str, Field(max_length=300, pattern=r"^[^\s\x00]+$")]], Field(max_length=1000)]


class WorkspaceIn(In):
    title: Title


class WorkspaceOut(Out):
    name: str = Field(description="Made from its first title. It never changes.")
    title: str


class MemberIn(In):
    role: Role | None = None
    groups: Names | None = None


class MemberOut(Out):
    username: str
    email: str | None = Field(description="Null except for admins.")
    role: Role = Field(description="Their own. A group may raise it.")
    groups: list[str]
    is_active: bool
    is_operator: bool


class GroupChangeIn(In):
    role: Role | None = Field(None, description="Its members have at least this role.")
    members: Names | None = None
    grants: Grants | None = Field(None, description="Such as `tool:shop/refund_order` or `tool:shop/*`.")


class GroupIn(GroupChangeIn):
    name: GroupName


class GroupOut(Out):
    name: str
    role: Role
    members: list[str]
    grants: list[str]


class InvitationIn(In):
    role: Role
    email: Email = Field("", description="Where the link is mailed. It becomes a new account's address.")
    groups: Names = []
    days: int = Field(7, ge=1, le=30, description="How long the link lasts.")


class InvitationOut(Out):
    id: int
    email: str
    role: Role
    groups: list[str]
    invited_by: str
    created_at: datetime
    expires_at: datetime


class NewInvitationOut(InvitationOut):
    url: str = Field(description="It cannot be shown again.")
    mailed: bool
    mail_error: str | None


class MemberTokenOut(TokenOut):
    username: str


class UserIn(In):
    active: bool | None = Field(None, description="False stops their sign-ins and tokens in every workspace.")
    operator: bool | None = None


class UserOut(Out):
    username: str
    email: str
    is_active: bool
    is_operator: bool
    workspaces: list[str]
    last_login: datetime | None
