"""What a model must get back with its own message: reasoning, signatures and the ids of its items."""

import re
from contextlib import suppress
from dataclasses import replace

from pydantic import ValidationError
from pydantic_ai import messages as ai

from runtime.language.data import Json

USUAL_ID = re.compile(r"[A-Za-z0-9_-]{1,40}")


def keep(response: ai.ModelResponse, author: str) -> Json:
    """None for an ordinary reply. Text and arguments are left out, since the message itself has them."""
    if not any(map(_is_special, response.parts)):
        return None
    parts = [
        _emptied(part) for part in response.parts if isinstance(part, ai.ThinkingPart | ai.TextPart | ai.ToolCallPart)
    ]
    kept = replace(response, parts=parts, provider_details=None, provider_url=None)
    (dumped,) = ai.ModelMessagesTypeAdapter.dump_python([kept], mode="json", exclude_none=True)
    wanted = ("kind", "parts", "model_name", "provider_name", "canonical_system", "timestamp")
    return {"author": author, "message": {key: dumped[key] for key in wanted if key in dumped}}


def restore(native: Json, author: str) -> ai.ModelResponse | None:
    """None unless this provider's model wrote it. History is a workflow's data, so it may hold anything."""
    if isinstance(native, dict) and native.get("author") == author:
        with suppress(ValidationError):
            (message,) = ai.ModelMessagesTypeAdapter.validate_python([native.get("message")])
            if isinstance(message, ai.ModelResponse):
                return message
    return None


def _is_special(part: ai.ModelResponsePart) -> bool:
    if isinstance(part, ai.ToolCallPart) and part.tool_call_id and not USUAL_ID.fullmatch(part.tool_call_id):
        return True
    return isinstance(part, ai.ThinkingPart) or bool(getattr(part, "provider_details", None))


def _emptied(part: ai.ModelResponsePart) -> ai.ModelResponsePart:
    if isinstance(part, ai.TextPart):
        return replace(part, content="")
    return replace(part, args=None) if isinstance(part, ai.ToolCallPart) else part
