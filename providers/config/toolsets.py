"""Toolsets, and where their tools come from."""

from typing import Literal

from pydantic import Field

from providers.config.base import Entry, Text, Url
from runtime.ports import Policy

STD = "std"
WORKFLOW = "workflow"


class McpHttp(Entry):
    type: Literal["mcp-streamable-http"]
    endpoint_url: Url
    auth_token: str | None = None
    headers: dict[str, str] = Field(default_factory=dict)

    secret_fields = ("auth_token", "headers")


class McpStdio(Entry):
    type: Literal["mcp-stdio"]
    command: Text
    args: tuple[str, ...] = ()
    env: dict[str, str] = Field(default_factory=dict)
    cwd: str = "."

    secret_fields = ("env",)


class PythonModule(Entry):
    type: Literal["python"]
    path: str = "."
    module: Text
    registry: Text = "registry"


class ToolsetConfig(Entry):
    label: str = ""
    enabled: bool = True
    provider: McpHttp | McpStdio | PythonModule | None = Field(None, discriminator="type")
    """None only for `std`, whose entry sets policies and approvers."""
    policies: dict[str, Policy] = Field(default_factory=dict)
    reads: tuple[str, ...] = ()
    idempotent: tuple[str, ...] = ()
    approvers: tuple[str, ...] = ()

    @property
    def runs_local_code(self) -> bool:
        """Only the server's operator may configure such a toolset."""
        return isinstance(self.provider, McpStdio | PythonModule)
