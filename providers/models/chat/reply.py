"""One reply, put together from its chunks."""

from collections.abc import Collection
from decimal import Decimal
from typing import Any

from pydantic_ai import messages as ai
from pydantic_ai.usage import RequestUsage

from providers.models.chat.calls import Calls
from providers.models.chat.thinking import Thinking
from providers.models.refusals import NotAnApi, Refused, refusal_in
from runtime.language.data import Json, JsonObject

CUT_SHORT: dict[str, ai.FinishReason] = {
    **dict.fromkeys(("length", "max_tokens", "model_length", "model_context_window_exceeded"), "length"),
    **dict.fromkeys(("content_filter", "safety", "recitation", "prohibited_content", "refusal"), "content_filter"),
    **dict.fromkeys(("error", "abort", "network_error", "insufficient_system_resource"), "error"),
}


class Reply:
    def __init__(self, tools: Collection[str]) -> None:
        self.model = ""
        self._thinking, self._calls = Thinking(), Calls(tools)
        self._refusal = self._ending = ""
        self._usage: JsonObject = {}
        self._has_choices = self._has_deltas = self._has_other = False

    def take(self, chunk: JsonObject) -> str:
        """Returns the text that is new and fit to show."""
        self.model = chunk.get("model") or self.model
        choice = (chunk.get("choices") or [{}])[0] or {}
        self._has_choices |= "choices" in chunk
        self._has_other |= bool(chunk)
        # Each count is a total so far, however often it is sent.
        usage = chunk.get("usage") or choice.get("usage") or (chunk.get("x_groq") or {}).get("usage") or {}
        self._usage |= {key: value for key, value in usage.items() if value}
        if choice.get("error"):
            raise refusal_in(choice)
        if self._ending not in CUT_SHORT:
            self._ending = str(choice.get("finish_reason") or self._ending).lower()
        delta = choice.get("delta") or {}
        self._has_deltas |= any(value for key, value in delta.items() if key != "role")
        if choice.get("message") and not self._has_deltas:
            delta, self._ending = choice["message"], self._ending or "stop"
        return self._take_delta(delta)

    def _take_delta(self, delta: JsonObject) -> str:
        self._refusal += delta.get("refusal") or ""
        for fragment in delta.get("tool_calls") or ():
            self._calls.take(fragment)
        if delta.get("function_call") and not delta.get("tool_calls"):
            self._calls.take({"function": delta["function_call"]})
        return self._thinking.take(delta)

    def require_end(self, *, said_done: bool) -> None:
        """Either a finish reason or [DONE] may be missing. With neither, the stream was cut."""
        if self._has_other and not self._has_choices:
            raise NotAnApi
        if not (self._ending or (said_done and self._has_choices)):
            raise Refused(None, "the stream ended before the reply did")

    def as_fields(self) -> dict[str, Any]:
        """Those of a `ModelResponse`."""
        details: JsonObject = {"finish_reason": self._ending} | ({"refusal": self._refusal} if self._refusal else {})
        return {
            "parts": [*self._thinking.parts(), *self._calls.parts()],
            "finish_reason": "content_filter" if self._refusal else CUT_SHORT.get(self._ending, "stop"),
            "provider_details": details,
            "usage": _usage(self._usage),
        }


def _usage(told: JsonObject) -> RequestUsage:
    read = _count(told.get("prompt_tokens") or told.get("input_tokens"))
    written = _count(told.get("completion_tokens") or told.get("output_tokens"))
    cached = _count(
        (told.get("prompt_tokens_details") or {}).get("cached_tokens") or told.get("prompt_cache_hit_tokens")
    )
    cost = told.get("cost")
    return RequestUsage(
        input_tokens=read,
        # Some leave reasoning out of the reply's count, though it is paid for.
        output_tokens=max(written, _count(told.get("total_tokens")) - read) if read else written,
        cache_read_tokens=min(cached, read),
        cost=Decimal(str(cost)) if isinstance(cost, int | float) and 0 < cost < 1e6 else None,
    )


def _count(told: Json) -> int:
    return int(float(told)) if str(told).replace(".", "", 1).isdecimal() else 0
