"""What a response used and cost."""

from dataclasses import replace
from math import ceil

from pydantic_ai import messages as ai
from pydantic_ai.usage import RequestUsage

from providers.config.models import Price
from runtime.language.values import as_text
from runtime.ports import ModelRequest, Usage

CHARACTERS_PER_TOKEN = 4


def is_counted(response: ai.ModelResponse) -> bool:
    return response.usage.input_tokens + response.usage.output_tokens > 0


class Pricing:
    def __init__(self, price: Price | None) -> None:
        self._price = price
        self._unlisted: set[str | None] = set()

    def usage(self, request: ModelRequest, response: ai.ModelResponse) -> Usage:
        if not is_counted(response):
            response = replace(response, usage=_estimate(request, response))
        tokens = response.usage
        return Usage(inputTokens=tokens.input_tokens, outputTokens=tokens.output_tokens, usd=self._cost(response))

    def _cost(self, response: ai.ModelResponse) -> float:
        tokens = response.usage
        if self._price:
            return (tokens.input_tokens * self._price.input + tokens.output_tokens * self._price.output) / 1e6
        if tokens.cost is not None:
            return float(tokens.cost)
        if response.model_name not in self._unlisted:
            try:
                return float(response.cost().total_price)
            except LookupError:  # Finding that out searches the whole list.
                self._unlisted.add(response.model_name)
            except ValueError:  # Counts that do not add up.
                pass
        return 0.0


def _estimate(request: ModelRequest, response: ai.ModelResponse) -> RequestUsage:
    """A server that counts nothing must not slip past a budget."""
    offered = [[tool.name, tool.description, tool.input_schema] for tool in request.tools]
    said = [[message["content"], message.get("toolCalls", "")] for message in request.messages]
    read = as_text([request.prompt, request.reply_schema, offered, said])
    written = f"{response.thinking or ''}{response.text or ''}{''.join(str(call.args) for call in response.tool_calls)}"
    return RequestUsage(
        input_tokens=ceil(len(read) / CHARACTERS_PER_TOKEN), output_tokens=ceil(len(written) / CHARACTERS_PER_TOKEN)
    )
