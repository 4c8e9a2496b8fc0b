"""What an operator configures. The files and the admin site hold the same entries."""

from typing import Literal, Self

from pydantic import Field, field_validator, model_validator

from providers.config.base import Entry, Name, Text
from providers.config.models import ModelConfig, ProviderConfig
from providers.config.toolsets import STD, WORKFLOW, ToolsetConfig

FIELDS_BY_CREDENTIAL = {"bearer": ["token"], "basic": ["username", "password"], "header": ["header", "value"]}


class CredentialConfig(Entry):
    """What an `http` node's `auth` names. It is sent only to `hosts`."""

    type: Literal["bearer", "basic", "header"]
    hosts: tuple[Text, ...] = Field(min_length=1, description="It is sent only to these: host for HTTPS, or host:port.")
    token: Text | None = None
    username: Text | None = None
    password: str | None = None
    header: Text | None = Field(None, description="Such as X-Api-Key.")
    value: Text | None = None

    secret_fields = ("token", "password", "value")

    @model_validator(mode="after")
    def _has_the_fields_of_its_type(self) -> Self:
        needs = FIELDS_BY_CREDENTIAL[self.type]
        given = {name for name, value in self if value is not None} - {"type", "hosts"}
        if given != set(needs):
            raise ValueError(f"a {self.type} credential takes hosts, {' and '.join(needs)}, and nothing else")
        if any("/" in host for host in self.hosts):
            raise ValueError("hosts are written as host or host:port, without a scheme or path")
        return self


class Config(Entry):
    providers: dict[Name, ProviderConfig] = Field(default_factory=dict)
    models: dict[Name, ModelConfig] = Field(default_factory=dict)
    toolsets: dict[Name, ToolsetConfig] = Field(default_factory=dict)
    credentials: dict[Name, CredentialConfig] = Field(default_factory=dict)

    @field_validator("toolsets")
    @classmethod
    def _fit_their_names(cls, toolsets: dict[str, ToolsetConfig]) -> dict[str, ToolsetConfig]:
        for name, toolset in toolsets.items():
            if name == WORKFLOW:
                raise ValueError(f'the name "{WORKFLOW}" is kept for workflows used as tools; choose another')
            if name == STD and toolset.provider is not None:
                raise ValueError(f'"{STD}" is built in and takes no provider')
            if name != STD and toolset.provider is None:
                raise ValueError(f'"{name}" needs a provider, such as {{type: mcp-streamable-http, endpointUrl: URL}}')
        return toolsets

    def over(self, base: "Config") -> "Config":
        """These entries, and those of `base` that they do not replace."""
        return Config(**{section: getattr(base, section) | entries for section, entries in self})

    def dangling_references(self) -> list[str]:
        """Not a load error, because the missing entry may be stored on the server or come from the environment."""
        missing = []
        for role, model in self.models.items():
            if model.provider not in self.providers:
                missing.append((role, f'provider "{model.provider}"'))
            if model.fallback and model.fallback not in self.models:
                missing.append((role, f'fallback role "{model.fallback}"'))
        return [f'The model role "{role}" names the {entry}, which is not configured.' for role, entry in missing]
