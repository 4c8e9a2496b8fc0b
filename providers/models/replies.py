"""A model's response as the journal stores it."""

import re
from uuid import uuid4

from pydantic_ai import messages as ai
from pydantic_core import from_json

from providers.config.models import ModelOptions
from providers.models import native
from runtime.language.data import Json
from runtime.ports import Message, ModelReply, ToolCall, Usage

CODE_FENCE = re.compile(r"\s*```(?:json)?[ \t]*\r?\n(.*)```\s*", re.DOTALL | re.IGNORECASE)


def to_reply(response: ai.ModelResponse, provider: str, options: ModelOptions, *, expects_json: bool) -> ModelReply:
    text = "".join(part.content for part in response.parts if isinstance(part, ai.TextPart))
    if expects_json and (fenced := CODE_FENCE.fullmatch(text)):
        text = fenced[1].strip()
    message = Message(role="assistant", content=text)
    if response.tool_calls:
        message["toolCalls"] = _calls(response.tool_calls)
    if kept := native.keep(response, provider):
        message["native"] = kept
    tokens = response.usage
    usage = Usage(inputTokens=tokens.input_tokens, outputTokens=tokens.output_tokens, usd=_cost(response, options))
    return ModelReply(message, usage, response.model_name or options.model)


def _calls(parts: list[ai.ToolCallPart]) -> list[ToolCall]:
    calls: dict[str, ToolCall] = {}
    for part in parts:
        # Some servers give every call the same id, and results could then not be told apart.
        call_id = f"call_{uuid4().hex[:24]}" if part.tool_call_id in calls else part.tool_call_id
        calls[call_id] = ToolCall(id=call_id, name=part.tool_name, arguments=_arguments(part.args))
    return list(calls.values())


def _arguments(written: Json) -> Json:
    if not isinstance(written, str):
        return written or {}
    try:
        parsed = from_json(written.strip() or "null", allow_inf_nan=False)
    except ValueError:
        return written
    if parsed is None:
        return {}
    return parsed if isinstance(parsed, dict) else written


def _cost(response: ai.ModelResponse, options: ModelOptions) -> float:
    if price := options.price:
        return (response.usage.input_tokens * price.input + response.usage.output_tokens * price.output) / 1e6
    try:
        return float(response.cost().total_price)
    except (LookupError, ValueError):  # An unlisted model, or a server that reports no usage.
        return 0.0
