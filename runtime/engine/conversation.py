"""An agent's conversation, which lasts over the visits that hand out its calls."""

from dataclasses import dataclass, field

from runtime.language.data import Json, JsonObject
from runtime.language.values import as_text
from runtime.ports import Message, ToolCall, Usage


def no_usage() -> JsonObject:
    return {"inputTokens": 0, "outputTokens": 0, "usd": 0.0}


def add_usage(total: JsonObject, usage: Usage) -> JsonObject:
    return {key: round(total[key] + amount, 9) for key, amount in dict[str, Json](usage).items()}


def tool_message(call: ToolCall, output: Json) -> Message:
    failed = isinstance(output, dict) and output.get("isError") is True
    content = as_text(output.get("message", output) if failed else output)
    return {"role": "tool", "callId": call["id"], "name": call["name"], "content": content, "isError": failed}


@dataclass(slots=True)
class Conversation:
    prompt: str | None
    history: list[Json]
    messages: list[Json]
    usage: JsonObject = field(default_factory=no_usage)
    turns: int = 0
    calls: list[Json] = field(default_factory=list)
    """The last reply's calls, until each has its result. They go by position, as providers' ids may repeat."""
    begun: list[int] = field(default_factory=list)
    results: dict[int, Json] = field(default_factory=dict)
    handed_out: int | None = None
    doubt: Json = None
    """The error of a write in doubt on the branch that serves the handed-out call."""

    def add_reply(self, message: Message, usage: Usage) -> None:
        self.messages.append(message)
        self.usage = add_usage(self.usage, usage)
        self.turns += 1
        self.calls = message.get("toolCalls", [])

    def settle(self, index: int, output: Json) -> None:
        self.results[index] = output
        if len(self.results) == len(self.calls):
            self.messages.extend(tool_message(call, self.results[at]) for at, call in enumerate(self.calls))
            self.calls, self.begun, self.results = [], [], {}

    def untouched_calls(self) -> list[tuple[int, ToolCall]]:
        touched = {*self.begun, *self.results}
        return [(index, call) for index, call in enumerate(self.calls) if index not in touched]
