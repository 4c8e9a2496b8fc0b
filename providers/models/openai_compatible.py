"""The Chat Completions API, as OpenAI, Ollama, vLLM, llama.cpp and others serve it."""

import os
from collections.abc import Callable
from functools import lru_cache
from urllib.parse import urlsplit

import httpx2
from openai import AsyncOpenAI
from pydantic_ai import messages as ai
from pydantic_ai.direct import model_request_stream
from pydantic_ai.models.openai import OpenAIChatModel, OpenAIChatModelSettings
from pydantic_ai.profiles.openai import OpenAIModelProfile
from pydantic_ai.providers.openai import OpenAIProvider
from pydantic_ai.providers.openai_compatible import OpenAICompatibleProvider

from providers.config.models import ModelOptions, ProviderSettings
from providers.http.transport import TIMEOUT, operator_client
from providers.models.asking import instructions, parameters
from providers.models.failures import check_complete, explain
from providers.models.history import to_history
from providers.models.replies import to_reply
from runtime.errors import CallError
from runtime.ports import ModelReply, ModelRequest

os.environ.setdefault("PYDANTIC_AI_NO_VERSION_CHECK", "1")

SILENCE_SECONDS = 600
# Without some key the SDK would send OPENAI_API_KEY to whichever server this is.
NO_KEY = "no-key"
COMPATIBLE = OpenAIModelProfile(supports_json_schema_output=True, openai_chat_supports_max_completion_tokens=False)


class OpenAiCompatible:
    def __init__(self) -> None:
        self._http = operator_client()
        self._model = lru_cache(maxsize=64)(self._new_model)

    async def complete(
        self,
        provider: str,
        settings: ProviderSettings,
        options: ModelOptions,
        request: ModelRequest,
        on_text: Callable[[str], None],
    ) -> ModelReply:
        try:
            async with model_request_stream(
                self._model(provider, settings.base_url, settings.api_key, options.model),
                to_history(instructions(request), request.messages, provider),
                model_settings=_model_settings(settings, options),
                model_request_parameters=parameters(request, _enforces_schema(settings, options, request)),
            ) as stream:
                async for event in stream:
                    on_text(_text_of(event))
        except Exception as error:  # Servers that are nearly compatible break the libraries in every possible way.
            raise CallError("model", explain(error, provider, settings, options)) from error
        response = stream.get()
        check_complete(response, options)
        return to_reply(response, provider, options, expects_json=request.reply_schema is not None)

    async def aclose(self) -> None:
        await self._http.aclose()

    def _new_model(self, provider: str, base_url: str, api_key: str | None, model: str) -> OpenAIChatModel:
        timeout = httpx2.Timeout(SILENCE_SECONDS, connect=TIMEOUT.connect)
        client = AsyncOpenAI(
            base_url=base_url, api_key=api_key or NO_KEY, http_client=self._http, timeout=timeout, max_retries=0
        )
        if _is_openai(base_url):
            return OpenAIChatModel(model, provider=OpenAIProvider(openai_client=client))
        compatible = OpenAICompatibleProvider(provider, openai_client=client, profile=COMPATIBLE)
        return OpenAIChatModel(model, provider=compatible)


def _is_openai(base_url: str) -> bool:
    return urlsplit(base_url).hostname == "api.openai.com"


def _enforces_schema(settings: ProviderSettings, options: ModelOptions, request: ModelRequest) -> bool:
    """Most servers enforce a schema on every token, which leaves a model no way to call a tool. OpenAI does not."""
    if options.reply_format == "auto":
        return not request.tools or _is_openai(settings.base_url)
    return options.reply_format == "json-schema"


def _model_settings(settings: ProviderSettings, options: ModelOptions) -> OpenAIChatModelSettings:
    chosen = OpenAIChatModelSettings(extra_headers=dict(settings.headers), extra_body=dict(options.extra_body))
    if options.temperature is not None:
        chosen["temperature"] = options.temperature
    if options.max_tokens is not None:
        chosen["max_tokens"] = options.max_tokens
    if options.reasoning_effort is not None:
        chosen["openai_reasoning_effort"] = options.reasoning_effort
    return chosen


def _text_of(event: ai.ModelResponseStreamEvent) -> str:
    match event:
        case ai.PartStartEvent(part=ai.TextPart(content=text)):
            return text
        case ai.PartDeltaEvent(delta=ai.TextPartDelta(content_delta=text)):
            return text
    return ""
