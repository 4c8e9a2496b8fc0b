"""Workflows name roles. Each role leads to a provider's model, and perhaps to another role to fall back on."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from providers.config.environment import resolved
from providers.config.models import ModelConfig
from providers.current import Current
from providers.files import ReadFile
from providers.lazy import preload
from providers.redaction import RedactedStream
from runtime.errors import CallError
from runtime.ports import ModelReply, ModelRequest

if TYPE_CHECKING:
    from providers.models.openai_compatible import OpenAiCompatible


class ModelRoles:
    def __init__(self, current: Current, read_file: ReadFile) -> None:
        self._read_file = read_file
        self._current = current
        self._driver: OpenAiCompatible | None = None

    async def complete(self, request: ModelRequest, on_text: Callable[[str], None]) -> ModelReply:
        failures = []
        for role in self._chain(request.role):
            try:
                return await self._ask(role, request, on_text)
            except CallError as error:
                failures.append(error.message)
        raise self._current.redactor.error(CallError("model", " Its fallback failed too: ".join(failures)))

    async def aclose(self) -> None:
        if self._driver:
            await self._driver.aclose()

    def _chain(self, role: str | None) -> list[str]:
        chain: list[str] = []
        while role is not None and role not in chain:
            chain.append(role)
            model = self._current.config.models.get(role)
            role = model.fallback if model else None
        return chain

    async def _ask(self, role: str, request: ModelRequest, on_text: Callable[[str], None]) -> ModelReply:
        config, redactor = self._current.config, self._current.redactor
        model = self._model(role)
        settings = resolved(config.providers[model.provider].config, owner=f'Provider "{model.provider}"', code="model")
        options = resolved(model.config, owner=f'The model role "{role}"', code="model")
        stream = RedactedStream(redactor, on_text)
        reply = await (await self._loaded_driver()).complete(model.provider, settings, options, request, stream.feed)
        stream.finish()
        return ModelReply(redactor.value(reply.message), reply.usage, redactor.text(reply.model))

    def _model(self, role: str) -> ModelConfig:
        config = self._current.config
        if (model := config.models.get(role)) is None:
            shortcut = ", or start Flowyard with OPENAI_API_KEY set" if role == "general" else ""
            fix = f"Add a provider and this role in the admin site, or in providers.yaml and models.yaml{shortcut}."
            raise CallError("model", f'No model is configured for the role "{role}". {fix}')
        if model.provider not in config.providers:
            fix = "Add it in the admin site or in providers.yaml."
            raise CallError("model", f'The role "{role}" uses provider "{model.provider}", which is missing. {fix}')
        return model

    async def _loaded_driver(self) -> "OpenAiCompatible":
        await preload("providers.models.openai_compatible")
        from providers.models.openai_compatible import OpenAiCompatible

        self._driver = self._driver or OpenAiCompatible()
        return self._driver
