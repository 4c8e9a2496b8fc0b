"""Google's Gemini API."""

from typing import TYPE_CHECKING

from pydantic import Field

from providers.models.builtin.common import below, extra_headers, get_json
from providers.models.driver import DriverConfig, ModelDriver, Target, Url, write_only

if TYPE_CHECKING:
    from httpx2 import AsyncClient
    from pydantic_ai.models import Model

VERSION = "v1beta"


class GoogleConfig(DriverConfig):
    api_key: str = write_only(title="API key", description="From Google AI Studio.")
    base_url: Url = Field("https://generativelanguage.googleapis.com", title="Base URL")
    headers: dict[str, str] = extra_headers()

    @property
    def root(self) -> str:
        return self.base_url.rstrip("/").removesuffix(f"/{VERSION}")


def create_model(config: GoogleConfig, target: Target) -> "Model":
    from google.genai import Client, types
    from pydantic_ai.models.google import GoogleModel
    from pydantic_ai.providers.google import GoogleProvider

    options = types.HttpOptions(
        base_url=config.root,
        api_version=VERSION,
        headers=dict(config.headers),
        extra_body=dict(target.options.extra_body) or None,
        httpx_async_client=target.http,
        retry_options=types.HttpRetryOptions(attempts=1),
    )
    # A key and `vertexai=False` keep the SDK from looking for cloud credentials, whatever the environment says.
    client = Client(vertexai=False, api_key=config.api_key or "none", http_options=options)
    return GoogleModel(target.model.removeprefix("models/"), provider=GoogleProvider(client=client))


async def list_models(config: GoogleConfig, http: "AsyncClient") -> list[str]:
    headers = {"x-goog-api-key": config.api_key, **config.headers}
    listed = await get_json(http, below(config.root, f"{VERSION}/models?pageSize=1000"), headers)
    usable = (model for model in listed["models"] if "generateContent" in model.get("supportedGenerationMethods", ()))
    return [model["name"].removeprefix("models/") for model in usable]


driver = ModelDriver(
    display_name="Google",
    description="Gemini models, with an API key.",
    config=GoogleConfig,
    create_model=create_model,
    list_models=list_models,
)
