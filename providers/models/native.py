"""What a provider must get back with its own message: reasoning, and signatures on tool calls."""

from contextlib import suppress
from dataclasses import replace

from pydantic import ValidationError
from pydantic_ai import messages as ai

from runtime.language.data import Json


def keep(response: ai.ModelResponse, provider: str) -> Json:
    """None for an ordinary reply. Text and arguments are left out, since the message itself has them."""
    thoughts = [part for part in response.parts if isinstance(part, ai.ThinkingPart)]
    calls = [replace(call, args=None) for call in response.tool_calls]
    if not thoughts and not any(call.provider_details for call in calls):
        return None
    kept = replace(response, parts=[*thoughts, *calls], provider_details=None, provider_url=None)
    return {
        "provider": provider,
        "messages": ai.ModelMessagesTypeAdapter.dump_python([kept], mode="json", exclude_none=True),
    }


def restore(native: Json, provider: str) -> ai.ModelResponse:
    """Empty unless this provider wrote it. History is a workflow's data, so it may hold anything."""
    if isinstance(native, dict) and native.get("provider") == provider:
        with suppress(ValidationError):
            for message in ai.ModelMessagesTypeAdapter.validate_python(native.get("messages")):
                if isinstance(message, ai.ModelResponse):
                    return message
    return ai.ModelResponse(parts=[])
