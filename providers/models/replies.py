"""A model's response as the journal stores it."""

import re
from contextlib import suppress
from uuid import uuid4

from pydantic_ai import messages as ai
from pydantic_core import from_json

from providers.models import native
from providers.models.failures import Callee, Failure
from runtime.language.data import Json
from runtime.ports import Message, ToolCall

CODE_FENCE = re.compile(r"```(?:json)?\s*(.*?)\s*```(?![^\n]*[\"}\]])", re.DOTALL | re.IGNORECASE)


def require_whole(response: ai.ModelResponse, callee: Callee) -> None:
    """Half a reply must not flow on as if it were whole."""
    details = response.provider_details or {}
    if response.finish_reason == "length":
        fix = "Raise the role's maxTokens or the server's context size, or ask for less."
        raise Failure("reply", f"{callee.model} ran out of tokens before it finished. {fix}")
    if response.finish_reason == "content_filter":
        reason = str(details.get("refusal", "stopped by its content filter")).rstrip(".")
        raise Failure("reply", f"{callee.model} refused to reply: {reason}. Change the prompt or the input.")
    if response.finish_reason == "error":
        raise callee.failure("server", f"the reply ended with {details.get('finish_reason', 'an error')}")
    if response.finish_reason is None and response.provider_name in ("anthropic", "google", "openai", "azure"):
        raise callee.failure("server", "the stream ended before the reply did")
    if not (response.tool_calls or (response.text or "").strip()) and (response.thinking or "").strip():
        raise callee.failure("server", "the model reasoned, but wrote no reply")


def to_message(response: ai.ModelResponse, author: str, *, expects_json: bool) -> Message:
    text = "".join(part.content for part in response.parts if isinstance(part, ai.TextPart))
    message = Message(role="assistant", content=_unfenced(text) if expects_json else text)
    if response.tool_calls:
        message["toolCalls"] = _calls(response.tool_calls)
    if kept := native.keep(response, author):
        message["native"] = kept
    return message


def _unfenced(text: str) -> str:
    """The one fenced block of JSON in a reply that is not JSON itself, whatever is said around it."""
    if "```" not in text or _parsed(text) is not None:
        return text
    blocks = [block for block in CODE_FENCE.findall(text) if _parsed(block) is not None]
    return blocks[0] if len(blocks) == 1 else text


def _calls(parts: list[ai.ToolCallPart]) -> list[ToolCall]:
    calls: dict[str, ToolCall] = {}
    for part in parts:
        # Some servers give every call the same id, or none, and results could then not be told apart.
        call_id = part.tool_call_id if part.tool_call_id not in ("", *calls) else f"call_{uuid4().hex[:24]}"
        calls[call_id] = ToolCall(id=call_id, name=part.tool_name or "unnamed", arguments=_arguments(part.args))
    return list(calls.values())


def _arguments(written: Json) -> Json:
    """What cannot be read stays text, for the model to be told of. A guess could run a write with the wrong values."""
    if not isinstance(written, str):
        return written or {}
    if written.strip() in ("", "null", '""', "[]"):
        return {}
    parsed = _parsed(_unfenced(written))
    parsed = _parsed(parsed) if isinstance(parsed, str) else parsed  # Encoded twice.
    return parsed if isinstance(parsed, dict) else written


def _parsed(text: str) -> Json:
    with suppress(ValueError):
        return from_json(text, allow_inf_nan=False)
