"""A conversation, from the journal's messages to the library's."""

from dataclasses import replace

from pydantic_ai import messages as ai

from providers.models import native
from runtime.language.values import as_text
from runtime.ports import Message, ToolCall


def to_history(prompt: str | None, messages: list[Message], provider: str) -> list[ai.ModelMessage]:
    history: list[ai.ModelMessage] = [ai.ModelRequest([ai.SystemPromptPart(prompt)])] if prompt else []
    for message in messages:
        is_reply = message["role"] == "assistant"
        history.append(_response(message, provider) if is_reply else ai.ModelRequest([_request_part(message)]))
    return history


def _request_part(message: Message) -> ai.ModelRequestPart:
    if message["role"] == "system":
        return ai.SystemPromptPart(message["content"])
    if message["role"] == "user":
        return ai.UserPromptPart(message["content"])
    return ai.ToolReturnPart(
        tool_name=message.get("name", ""),
        content=message["content"],
        tool_call_id=message.get("callId", ""),
        outcome="failed" if message.get("isError") else "success",
    )


def _response(message: Message, provider: str) -> ai.ModelResponse:
    kept = native.restore(message.get("native"), provider)
    thoughts = [part for part in kept.parts if isinstance(part, ai.ThinkingPart)]
    text = [ai.TextPart(message["content"])] if message["content"] else []
    originals = iter(kept.tool_calls)
    calls = [_call(call, next(originals, ai.ToolCallPart(""))) for call in message.get("toolCalls", [])]
    return replace(kept, parts=[*thoughts, *text, *calls])


def _call(call: ToolCall, original: ai.ToolCallPart) -> ai.ToolCallPart:
    return replace(original, tool_name=call["name"], tool_call_id=call["id"], args=as_text(call["arguments"] or {}))
