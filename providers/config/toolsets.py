"""Toolsets, and where their tools come from. The admin site makes its forms from these models."""

import re
from typing import Annotated, ClassVar, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from providers.config.base import Entry, PublicOnly, Text, Url
from runtime.ports import Policy

STD = "std"
WORKFLOW = "workflow"

HEADER_NAME = re.compile(r"[!#$%&'*+.^_`|~0-9A-Za-z-]+")


def _header_names(headers: dict[str, str]) -> dict[str, str]:
    if odd := [name for name in headers if not HEADER_NAME.fullmatch(name)]:
        raise ValueError(f"{odd[0]!r} is not a header's name, which has no spaces or colons")
    return headers


HeaderMap = Annotated[dict[str, str], AfterValidator(_header_names)]
Headers = Annotated[HeaderMap, Field(default_factory=dict, title="Extra headers")]
ContextHeaders = Annotated[
    HeaderMap,
    Field(
        default_factory=dict,
        title="Headers from the run",
        description="Each names a key of the run's context, as in X-User: user.",
    ),
]
Scopes = Annotated[tuple[Text, ...], Field(title="OAuth scopes", description="Empty for those that the server picks.")]


class ToolsetKind(Entry):
    """A subclass's docstring is its name in the admin site."""

    path_field: ClassVar[str | None] = None
    """The field that holds a path on the server. A relative one starts at the folder of the configuration files."""

    @property
    def is_local(self) -> bool:
        """It runs code or reads a file on the server, so only the operator may configure it."""
        return True


class McpOAuth(Entry):
    grant: Literal["authorization-code", "client-credentials"] = Field(
        "authorization-code", title="OAuth", description="With authorization-code, you sign in once with Connect."
    )
    client_id: Text | None = Field(
        None, title="OAuth client ID", description="Empty if the server lets clients register themselves."
    )
    client_secret: Text | None = Field(None, title="OAuth client secret")
    issuer: Url | None = Field(None, title="OAuth issuer", description="The server that gave out the client ID.")
    scopes: Scopes = ()
    lax_issuer: bool | None = Field(
        None,
        title="Accept another issuer",
        description="For a server whose metadata names an issuer other than itself.",
    )

    secret_fields = ("client_secret",)

    @model_validator(mode="after")
    def _has_a_whole_client(self) -> Self:
        if self.grant == "client-credentials" and not self.client_secret:
            raise ValueError("client-credentials needs a clientId, a clientSecret and an issuer")
        if self.client_secret and not self.client_id:
            raise ValueError("a clientSecret needs its clientId")
        if self.client_id and not self.issuer:
            raise ValueError("a clientId needs its issuer, so that its secret goes to no other server")
        return self


class McpHttp(ToolsetKind):
    """MCP server over HTTP"""

    type: Literal["mcp-streamable-http"]
    endpoint_url: Url = Field(title="Endpoint URL", description="Such as https://tools.example.com/mcp.")
    auth_token: str | None = Field(None, title="Token", description="Sent as a bearer token.")
    oauth: McpOAuth | None = None
    headers: Headers
    context_headers: ContextHeaders
    public_only: PublicOnly = False

    secret_fields = ("auth_token", "headers")

    @model_validator(mode="after")
    def _signs_in_one_way(self) -> Self:
        if self.oauth and (self.auth_token or "authorization" in map(str.lower, self.context_headers)):
            raise ValueError("use either oauth or a token, not both")
        return self

    @property
    def is_local(self) -> bool:
        return False


class McpStdio(ToolsetKind):
    """MCP server as a local command"""

    type: Literal["mcp-stdio"]
    command: Text = Field(description="The program alone, such as npx.")
    args: tuple[str, ...] = Field((), title="Arguments")
    env: dict[str, str] = Field(default_factory=dict, title="Environment", json_schema_extra={"separator": "="})
    cwd: str = Field(".", title="Working folder")

    secret_fields = ("env",)
    path_field = "cwd"


class PythonModule(ToolsetKind):
    """Python module"""

    type: Literal["python"]
    path: str = Field(".", title="Folder", description="Where the module is, on the server.")
    module: Text = Field(description="Its name, without .py.")
    registry: Text = Field("registry", description="The module's list of tools.")
    reload: bool | None = Field(
        None, title="Reload on change", description="By default only under flowyard serve, not on separate workers."
    )

    path_field = "path"

    def is_reloaded(self, *, by_default: bool) -> bool:
        return by_default if self.reload is None else self.reload


class ClientCredentials(Entry):
    client_id: Text = Field(title="OAuth client ID", description="For the client credentials grant.")
    client_secret: Text = Field(title="OAuth client secret")
    token_url: Url = Field(title="OAuth token URL")
    scopes: Scopes = ()

    secret_fields = ("client_secret",)


class OpenApi(ToolsetKind):
    """REST API with an OpenAPI document"""

    type: Literal["openapi"]
    spec: Text = Field(title="OpenAPI document", description="Its URL, or a file on the server. JSON or YAML.")
    base_url: Url | None = Field(None, title="Base URL", description="Where calls go. Empty for the document's server.")
    auth_token: str | None = Field(None, title="Token", description="Sent as a bearer token.")
    api_key: str | None = Field(None, title="API key", description="Sent where the document says that it goes.")
    username: Text | None = Field(None, description="For basic authentication.")
    password: str | None = None
    oauth: ClientCredentials | None = None
    headers: Headers
    context_headers: ContextHeaders
    public_only: PublicOnly = False

    secret_fields = ("auth_token", "api_key", "password", "headers")
    path_field = "spec"

    @model_validator(mode="after")
    def _signs_in_one_way(self) -> Self:
        if sum(map(bool, (self.auth_token, self.username, self.oauth))) > 1:
            raise ValueError("use only one of authToken, username and oauth, since each fills the same header")
        if self.password and not self.username:
            raise ValueError("a password needs its username")
        return self

    @property
    def is_remote(self) -> bool:
        return self.spec.lower().startswith(("http://", "https://"))

    @property
    def is_local(self) -> bool:
        return not self.is_remote


ToolProvider = McpHttp | McpStdio | OpenApi | PythonModule


class ToolsetConfig(Entry):
    label: str = ""
    enabled: bool = True
    provider: ToolProvider | None = Field(None, discriminator="type")
    """None only for `std`, whose entry sets policies and approvers."""
    policies: dict[str, Policy] = Field(default_factory=dict)
    reads: tuple[str, ...] = ()
    idempotent: tuple[str, ...] = ()
    approvers: tuple[str, ...] = ()
    tool_approvers: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    """For single tools, in place of `approvers`."""

    def has_provider_of(self, other: "ToolsetConfig") -> bool:
        return self.model_dump(include={"provider"}) == other.model_dump(include={"provider"})

    @property
    def is_local(self) -> bool:
        return self.provider is not None and self.provider.is_local
