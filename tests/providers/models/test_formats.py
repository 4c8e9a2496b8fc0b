"""The scripted streams are held to the types in each provider's own SDK."""

import json
from importlib import import_module

import pytest
from pydantic import TypeAdapter

from tests.providers.models import formats

EVENT_TYPES = {
    formats.responses: ("openai.types.responses", "ResponseStreamEvent"),
    formats.chat: ("openai.types.chat", "ChatCompletionChunk"),
    formats.anthropic: ("anthropic.types", "RawMessageStreamEvent"),
    formats.google: ("google.genai.types", "GenerateContentResponse"),
}


@pytest.mark.parametrize("stream", EVENT_TYPES)
def test_every_event_is_one_that_the_provider_may_send(stream):
    module, name = EVENT_TYPES[stream]
    event_type = TypeAdapter(getattr(import_module(module), name))
    sent = b"".join(page.body for page in (stream(), stream(calls=True), stream(stop="cut"), stream(stop="filtered")))
    events = [json.loads(line.removeprefix(b"data: ")) for line in sent.splitlines() if line.startswith(b"data: {")]
    # The SDKs have no types for Anthropic's pings and the chunks of Azure's content filter.
    typed = [event for event in events if event.get("type") != "ping" and event.get("object") != ""]

    assert len([event_type.validate_json(json.dumps(event)) for event in typed]) > 10
