"""One role's model, and single calls to it."""

import os
from collections.abc import Callable

from pydantic_ai import messages as ai
from pydantic_ai.direct import model_request_stream

from providers.models import asking
from providers.models.attachments import Contents
from providers.models.driver import DriverConfig, ModelDriver, Target
from providers.models.failures import Callee, Failure
from providers.models.history import History
from providers.models.pricing import Pricing, is_counted
from providers.models.replies import require_whole, to_message
from runtime.language.values import as_text
from runtime.ports import ModelReply, ModelRequest, Usage

os.environ.setdefault("PYDANTIC_AI_NO_VERSION_CHECK", "1")


class Link:
    """Made in a thread, because a driver's factory imports its SDK."""

    def __init__(self, driver: ModelDriver[DriverConfig], config: DriverConfig, target: Target, callee: Callee) -> None:
        self._driver, self._options, self._callee = driver, target.options, callee
        self._model = driver.create_model(config, target)
        self._settings = asking.settings(target.options, self._model)
        self._author = f"{target.provider}/{target.model}"
        self._pricing = Pricing(target.options.price)
        self._refused_schemas: set[str] = set()

    async def call(
        self, request: ModelRequest, files: Contents, on_text: Callable[[str], None], on_spent: Callable[[Usage], None]
    ) -> ModelReply:
        """`on_text` hears every sign of life, with or without text. Raises `Failure`."""
        enforce = self._enforces_schema(request)
        try:
            response = await self._stream(request, files, on_text, enforce_schema=enforce)
        except Failure as failure:
            # Providers each enforce their own part of JSON Schema, and the prompt states the schema anyway.
            is_about_schema = failure.kind == "rejected" or "response_format" in failure.message
            if not (enforce and is_about_schema and self._options.reply_format == "auto"):
                raise
            response = await self._stream(request, files, on_text, enforce_schema=False)
            self._refused_schemas.add(as_text(request.reply_schema))
        usage = self._pricing.usage(request, response)
        on_spent(usage)
        require_whole(response, self._callee)
        message = to_message(response, self._author, expects_json=request.reply_schema is not None)
        facts = {} if is_counted(response) else {"estimated": True}
        return ModelReply(message, usage, str(response.model_name or self._options.model), facts)

    async def _stream(
        self, request: ModelRequest, files: Contents, on_text: Callable[[str], None], *, enforce_schema: bool
    ) -> ai.ModelResponse:
        try:
            async with model_request_stream(
                self._model,
                History(self._author, files).of(asking.instructions(request), request.messages),
                model_settings=self._settings.copy(),
                model_request_parameters=asking.parameters(request, self._model, enforce_schema=enforce_schema),
            ) as stream:
                async for event in stream:
                    on_text(_text_of(event))
            return stream.get()
        except Exception as error:  # Servers that are nearly compatible break the libraries in every possible way.
            raise self._callee.explain(error) from error

    def _enforces_schema(self, request: ModelRequest) -> bool:
        schema, wanted = request.reply_schema, self._options.reply_format
        # The APIs take only an object at the top.
        if not schema or schema.get("type") != "object" or wanted == "prompt":
            return False
        return wanted == "json-schema" or (
            self._model.profile.get("supports_json_schema_output", False)
            and self._driver.can_enforce_schema(request)
            and as_text(schema) not in self._refused_schemas
        )


def _text_of(event: ai.ModelResponseStreamEvent) -> str:
    match event:
        case ai.PartStartEvent(part=ai.TextPart(content=text)):
            return text
        case ai.PartDeltaEvent(delta=ai.TextPartDelta(content_delta=text)):
            return text
    return ""
