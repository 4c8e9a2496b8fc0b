"""Cloudflare Workers AI, as an example of a custom provider driver."""

from typing import TYPE_CHECKING

from pydantic import Field

from providers.models.driver import DriverConfig, ModelDriver, Target, Url, write_only

if TYPE_CHECKING:
    from pydantic_ai.models import Model


class Settings(DriverConfig):
    account_id: str = Field(title="Account ID", description="From the Workers AI page of the dashboard.")
    api_token: str = write_only(title="API token")
    base_url: Url = Field("https://api.cloudflare.com/client/v4", title="Base URL")


def create_model(settings: Settings, target: Target) -> "Model":
    # Any pydantic-ai model will do. This one repairs what nearly compatible servers get wrong.
    from providers.models.chat.model import ChatModel

    url = f"{settings.base_url}/accounts/{settings.account_id}/ai/v1/chat/completions"
    return ChatModel(target, url, {"Authorization": f"Bearer {settings.api_token}"})


driver = ModelDriver(
    display_name="Cloudflare Workers AI",
    description="Open models on Cloudflare's network.",
    config=Settings,
    create_model=create_model,
)
