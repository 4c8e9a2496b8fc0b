"""Azure OpenAI: the v1 API, or a dated version of Chat Completions."""

from typing import TYPE_CHECKING
from urllib.parse import quote, urlencode

from pydantic import Field

from providers.models.builtin.common import extra_headers
from providers.models.builtin.openai import responses_model, sdk_client
from providers.models.driver import DriverConfig, ModelDriver, Target, Url, write_only

if TYPE_CHECKING:
    from pydantic_ai.models import Model


class AzureConfig(DriverConfig):
    endpoint: Url = Field(description="Such as https://RESOURCE.openai.azure.com")
    api_key: str = write_only(title="API key", description="From Keys and Endpoint in the Azure portal.")
    api_version: str | None = Field(
        None,
        title="API version",
        description="Empty for the v1 Responses API. A version such as 2024-10-21 selects Chat Completions.",
    )
    headers: dict[str, str] = extra_headers()


def create_model(config: AzureConfig, target: Target) -> "Model":
    # The portal shows the endpoint with and without a path.
    scheme, _, address = config.endpoint.partition("://")
    root = f"{scheme}://{(address.rstrip('/') + '/').partition('/openai/')[0].rstrip('/')}/openai"
    headers = {"api-key": config.api_key, **config.headers}
    if config.api_version:
        from providers.models.chat.model import ChatModel

        path = f"deployments/{quote(target.model, safe='')}/chat/completions"
        return ChatModel(target, f"{root}/{path}?{urlencode({'api-version': config.api_version})}", headers, "azure")

    from pydantic_ai.providers.azure import AzureProvider

    client = sdk_client(f"{root}/v1", config.api_key, headers, target)
    return responses_model(target, AzureProvider(openai_client=client))  # type: ignore[call-overload]


driver = ModelDriver(
    display_name="Azure OpenAI",
    description="Your deployments in an Azure resource.",
    config=AzureConfig,
    create_model=create_model,
    can_enforce_schema=lambda _: True,
)
