from collections.abc import AsyncIterator, Mapping
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from typing import Any

import httpx2
from pydantic_ai import messages as ai
from pydantic_ai.models import Model, ModelRequestParameters, StreamedResponse
from pydantic_ai.profiles import ModelProfile
from pydantic_ai.settings import ModelSettings

from providers.models.chat.chunks import Chunks
from providers.models.chat.concessions import Concessions
from providers.models.chat.reply import Reply
from providers.models.chat.request import request_body
from providers.models.driver import Target
from providers.models.refusals import Refused, refusal_of
from runtime.language.data import JsonObject

UNLISTED = "compatible"
SIGN_OF_LIFE = ai.PartDeltaEvent(index=0, delta=ai.TextPartDelta(""))


class ChatModel(Model[None]):
    """`system` names the vendor whose list prices apply, for a `url` that does not."""

    def __init__(self, target: Target, url: str, headers: Mapping[str, str], system: str = UNLISTED) -> None:
        super().__init__(profile=ModelProfile(supports_json_schema_output=True))
        self._target, self._url, self._headers = target, httpx2.URL(url), httpx2.Headers(headers)
        self._system = system
        self._concessions = Concessions()

    @property
    def model_name(self) -> str:
        return self._target.model

    @property
    def system(self) -> str:
        return self._system

    @property
    def base_url(self) -> str:
        return str(self._url)

    async def request(
        self,
        messages: list[ai.ModelMessage],
        model_settings: ModelSettings | None,
        model_request_parameters: ModelRequestParameters,
    ) -> ai.ModelResponse:
        async with self.request_stream(messages, model_settings, model_request_parameters) as stream:
            async for _ in stream:
                pass
        return stream.get()

    @asynccontextmanager
    async def request_stream(
        self,
        messages: list[ai.ModelMessage],
        model_settings: ModelSettings | None,
        model_request_parameters: ModelRequestParameters,
        run_context: Any = None,
    ) -> AsyncIterator[StreamedResponse]:
        body = request_body(self._target.options, messages, model_request_parameters)
        async with AsyncExitStack() as closing:
            reply = Reply({tool.name for tool in model_request_parameters.function_tools})
            yield ChatStream(model_request_parameters, self, await self._negotiate(body, closing), reply)

    async def _negotiate(self, body: JsonObject, closing: AsyncExitStack) -> Chunks:
        """Asks again for as long as a refusal names something that can be put another way."""
        concessions = self._concessions
        while True:
            try:
                chunks = await self._send(concessions.applied_to(body), closing)
            except Refused as refusal:
                if (further := concessions.after(refusal, body)) is None:
                    raise
                concessions = further
            else:
                self._concessions = concessions.added_to(self._concessions)
                return chunks

    async def _send(self, body: JsonObject, closing: AsyncExitStack) -> Chunks:
        sending = self._target.http.stream("POST", self._url, json=body, headers=self._headers)
        response = await closing.enter_async_context(sending)
        if not response.is_success:
            await response.aread()
            raise refusal_of(response)
        chunks = Chunks(response)
        closing.push_async_callback(chunks.aclose)
        await chunks.open()
        return chunks


@dataclass
class ChatStream(StreamedResponse):
    """Only text is streamed. Reasoning and calls can be put right only once they are whole."""

    model: ChatModel
    chunks: Chunks
    reply: Reply
    began: datetime = field(default_factory=lambda: datetime.now(UTC))

    async def _get_event_iterator(self) -> AsyncIterator[ai.ModelResponseStreamEvent]:
        async for chunk in self.chunks:
            if text := self.reply.take(chunk):
                for event in self._parts_manager.handle_text_delta(vendor_part_id="text", content=text):
                    yield event
            else:
                yield SIGN_OF_LIFE
        self.reply.require_end(said_done=self.chunks.said_done)

    def get(self) -> ai.ModelResponse:
        return replace(super().get(), **self.reply.as_fields())

    @property
    def model_name(self) -> str:
        return self.reply.model or self.model.model_name

    @property
    def provider_name(self) -> str:
        return self.model.system

    @property
    def provider_url(self) -> str:
        return self.model.base_url

    @property
    def timestamp(self) -> datetime:
        return self.began
