"""Providers and model roles."""

from pathlib import Path
from typing import Any, Literal

from pydantic import Field, JsonValue, PrivateAttr, SerializeAsAny, ValidationInfo, field_validator, model_serializer

from providers.config.base import Entry, Name, PublicOnly, Text
from providers.models.driver import DriverConfig, ModelDriver
from providers.models.registry import find_driver


def _workspace(context: Any) -> Path | None:
    """Only the reader of the operator's files gives one, so no form or request can name code to load."""
    return context.get("workspace") if context else None


class ProviderConfig(Entry):
    type: Name = "openai-compatible"
    config: SerializeAsAny[DriverConfig] = Field(None, validate_default=True)
    max_concurrency: int | None = Field(
        None,
        ge=1,
        title="Calls at once",
        description="The most that each worker process makes; further calls wait their turn. No limit if empty.",
    )
    public_only: PublicOnly = False

    _workspace: Path | None = PrivateAttr(None)

    def model_post_init(self, context: Any) -> None:
        self._workspace = _workspace(context)

    @property
    def driver(self) -> ModelDriver[Any]:
        """Raises `ValueError` if it is no longer installed."""
        return find_driver(self.type, self._workspace)

    @field_validator("type")
    @classmethod
    def _has_a_driver(cls, kind: str, info: ValidationInfo) -> str:
        find_driver(kind, _workspace(info.context))
        return kind

    @field_validator("config", mode="before")
    @classmethod
    def _fits_the_driver(cls, given: object, info: ValidationInfo) -> DriverConfig:
        if "type" not in info.data:
            return DriverConfig()
        settings: type[DriverConfig] = find_driver(info.data["type"], _workspace(info.context)).config
        return settings.model_validate({} if given is None else given)


class UnreadConfig(DriverConfig):
    """Stored settings that no installed driver accepts. They are kept as they are, with their secrets still sealed."""

    stored: JsonValue

    @model_serializer
    def _as_stored(self) -> JsonValue:
        return self.stored


class StoredProvider(ProviderConfig):
    """A driver that was removed or changed must fail its own calls, and not the rest of the configuration."""

    @field_validator("type")
    @classmethod
    def _has_a_driver(cls, kind: str, info: ValidationInfo) -> str:
        return kind

    @field_validator("config", mode="before")
    @classmethod
    def _fits_the_driver(cls, given: object, info: ValidationInfo) -> DriverConfig:
        try:
            return super()._fits_the_driver(given, info)
        except ValueError:
            return UnreadConfig.model_validate({"stored": given or {}})


class Price(Entry):
    input: float = Field(ge=0, title="Input price", description="US dollars for a million tokens.")
    output: float = Field(ge=0, title="Output price", description="Needed only where no list price is built in.")


class ModelOptions(Entry):
    model: Text = Field(description="As the provider names it. On Azure, the name of the deployment.")
    temperature: float | None = Field(None, ge=0)
    max_tokens: int | None = Field(None, gt=0, description="The longest reply, reasoning included.")
    reasoning_effort: Literal["none", "minimal", "low", "medium", "high", "xhigh"] | None = None
    reply_format: Literal["auto", "json-schema", "prompt"] = Field(
        "auto", description="How a node's reply schema reaches the model."
    )
    retries: int = Field(2, ge=0, le=10, description="After a rate limit, a server error or a lost connection.")
    extra_body: dict[str, JsonValue] = Field(default_factory=dict, description="More fields for each request.")
    price: Price | None = None


class ModelConfig(Entry):
    provider: Name
    config: ModelOptions
    fallback: Name | None = None
