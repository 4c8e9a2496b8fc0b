"""Anthropic's Messages API."""

from typing import TYPE_CHECKING

from pydantic import Field

from providers.models.builtin.common import bearer, below, extra_headers, get_json, only_these_headers
from providers.models.driver import DriverConfig, ModelDriver, Target, Url, write_only
from runtime.language.data import Json

if TYPE_CHECKING:
    from httpx2 import AsyncClient
    from pydantic_ai.models import Model


class AnthropicConfig(DriverConfig):
    api_key: str = write_only(title="API key", description="From the Claude Console.")
    base_url: Url = Field("https://api.anthropic.com", title="Base URL")
    headers: dict[str, str] = extra_headers()

    @property
    def root(self) -> str:
        return self.base_url.rstrip("/").removesuffix("/v1")


def create_model(config: AnthropicConfig, target: Target) -> "Model":
    from anthropic import AsyncAnthropic
    from pydantic_ai.models.anthropic import AnthropicModel
    from pydantic_ai.providers.anthropic import AnthropicProvider

    # Without some key the SDK would look for the machine's own credentials.
    key, http = config.api_key or "none", target.http
    client = AsyncAnthropic(base_url=config.root, api_key=key, http_client=http, timeout=http.timeout, max_retries=0)
    only_these_headers(client, config.headers)
    return AnthropicModel(target.model, provider=AnthropicProvider(anthropic_client=client))


async def list_models(config: AnthropicConfig, http: "AsyncClient") -> list[str]:
    headers = {"anthropic-version": "2023-06-01", **bearer(config.api_key, config.headers)}
    return [
        model["id"] for model in (await get_json(http, below(config.root, "v1/models?limit=1000"), headers))["data"]
    ]


def _has_a_free_form_map(schema: Json) -> bool:
    """Anthropic enforces only closed objects, so such a map would always come back empty."""
    if isinstance(schema, list):
        return any(map(_has_a_free_form_map, schema))
    if not isinstance(schema, dict):
        return False
    kind = schema.get("type")
    is_object = kind == "object" or (isinstance(kind, list) and "object" in kind)
    is_open = not schema.get("properties") or schema.get("additionalProperties") or "patternProperties" in schema
    return bool(is_object and is_open) or _has_a_free_form_map(list(schema.values()))


driver = ModelDriver(
    display_name="Anthropic",
    description="Claude models, with an API key.",
    config=AnthropicConfig,
    create_model=create_model,
    list_models=list_models,
    can_enforce_schema=lambda request: not _has_a_free_form_map(request.reply_schema),
)
