"""OpenAI's Responses API. Its newer models cannot both reason and call tools over Chat Completions."""

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING

from pydantic import Field

from providers.models.builtin.common import bearer, below, extra_headers, get_json, only_these_headers
from providers.models.driver import DriverConfig, ModelDriver, Target, Url, write_only

if TYPE_CHECKING:
    from httpx2 import AsyncClient
    from openai import AsyncOpenAI
    from pydantic_ai.models import Model
    from pydantic_ai.providers import Provider

BASE_URL = "https://api.openai.com/v1"
NOT_FOR_CHAT = re.compile(
    r"embedding|whisper|tts|dall-e|moderation|realtime|transcribe|image|audio|sora|davinci|babbage"
)


class OpenAiConfig(DriverConfig):
    api_key: str = write_only(title="API key", description="From platform.openai.com/api-keys.")
    base_url: Url = Field(BASE_URL, title="Base URL")
    headers: dict[str, str] = extra_headers()


def create_model(config: OpenAiConfig, target: Target) -> "Model":
    from pydantic_ai.providers.openai import OpenAIProvider

    client = sdk_client(config.base_url, config.api_key, config.headers, target)
    return responses_model(target, OpenAIProvider(openai_client=client))


def sdk_client(base_url: str, key: str, headers: Mapping[str, str], target: Target) -> "AsyncOpenAI":
    from openai import AsyncOpenAI

    http = target.http
    client = AsyncOpenAI(
        base_url=base_url, api_key=key or "none", http_client=http, timeout=http.timeout, max_retries=0
    )
    client.organization = client.project = None
    only_these_headers(client, headers)
    return client


def responses_model(target: Target, provider: "Provider[AsyncOpenAI]") -> "Model":
    from pydantic_ai.models.openai import OpenAIResponsesModel, OpenAIResponsesModelSettings

    # The journal holds the conversation, so the provider need not.
    return OpenAIResponsesModel(
        target.model, provider=provider, settings=OpenAIResponsesModelSettings(openai_store=False)
    )


async def list_models(config: OpenAiConfig, http: "AsyncClient") -> list[str]:
    listed = await get_json(http, below(config.base_url, "models"), bearer(config.api_key, config.headers))
    newest_first = sorted(listed["data"], key=lambda model: -model.get("created", 0))
    return [model["id"] for model in newest_first if not NOT_FOR_CHAT.search(model["id"])]


driver = ModelDriver(
    display_name="OpenAI",
    description="GPT models, with an API key.",
    config=OpenAiConfig,
    create_model=create_model,
    list_models=list_models,
    can_enforce_schema=lambda _: True,
)
