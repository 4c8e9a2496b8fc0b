"""Providers and model roles."""

from typing import Literal

from pydantic import Field, JsonValue

from providers.config.base import Entry, Name, Text, Url


class ProviderSettings(Entry):
    api_key: str | None = None
    base_url: Url = "https://api.openai.com/v1"
    headers: dict[str, str] = Field(default_factory=dict)

    secret_fields = ("api_key", "headers")


class ProviderConfig(Entry):
    type: Literal["openai-compatible"] = "openai-compatible"
    config: ProviderSettings = Field(default_factory=ProviderSettings)


class Price(Entry):
    """US dollars for a million tokens."""

    input: float = Field(ge=0)
    output: float = Field(ge=0)


class ModelOptions(Entry):
    model: Text
    temperature: float | None = Field(None, ge=0)
    max_tokens: int | None = Field(None, gt=0)
    reasoning_effort: Literal["none", "minimal", "low", "medium", "high", "xhigh"] | None = None
    extra_body: dict[str, JsonValue] = Field(default_factory=dict)
    price: Price | None = None
    reply_format: Literal["auto", "json-schema", "prompt"] = "auto"


class ModelConfig(Entry):
    provider: Name
    config: ModelOptions
    fallback: Name | None = None
