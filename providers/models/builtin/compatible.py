"""Any server that speaks Chat Completions."""

from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from pydantic import Field

from providers.models.builtin import openai
from providers.models.builtin.common import bearer, below, extra_headers, get_json
from providers.models.driver import DriverConfig, ModelDriver, Target, Url, write_only
from runtime.language.data import JsonObject

if TYPE_CHECKING:
    from httpx2 import AsyncClient
    from pydantic_ai.models import Model

PRESETS: JsonObject = {
    "Ollama": "http://localhost:11434/v1",
    "llama.cpp": "http://localhost:8080/v1",
    "vLLM": "http://localhost:8000/v1",
    "OpenRouter": "https://openrouter.ai/api/v1",
}


class CompatibleConfig(DriverConfig):
    base_url: Url = Field(
        openai.BASE_URL,
        title="Base URL",
        description="As Flowyard's server reaches it. It usually ends in /v1, as in http://localhost:11434/v1",
        json_schema_extra={"x-presets": PRESETS},
    )
    api_key: str | None = write_only(None, title="API key", description="Local servers usually need none.")
    headers: dict[str, str] = extra_headers()

    def url_of(self, path: str) -> str:
        """People often paste the whole address of the endpoint."""
        return below(self.base_url.rstrip("/").removesuffix("/chat/completions"), path)


def create_model(config: CompatibleConfig, target: Target) -> "Model":
    if urlsplit(config.base_url).hostname == urlsplit(openai.BASE_URL).hostname:
        return openai.create_model(openai.OpenAiConfig(**dict(config) | {"api_key": config.api_key or ""}), target)
    from providers.models.chat.model import UNLISTED, ChatModel

    # OPENAI_BASE_URL makes a provider of this name, and it often leads to a proxy of OpenAI.
    system = "openai" if target.provider == "openai" else UNLISTED
    return ChatModel(target, config.url_of("chat/completions"), bearer(config.api_key, config.headers), system)


async def list_models(config: CompatibleConfig, http: "AsyncClient") -> list[str]:
    listed = await get_json(http, config.url_of("models"), bearer(config.api_key, config.headers))
    # Ollama has null for no models, and some servers give a bare list.
    return sorted(model["id"] for model in (listed if isinstance(listed, list) else listed["data"] or []))


driver = ModelDriver(
    display_name="OpenAI-compatible",
    description="Ollama, vLLM, llama.cpp, OpenRouter and others.",
    config=CompatibleConfig,
    create_model=create_model,
    list_models=list_models,
)
