"""Earlier messages, made fit to send."""

from runtime.engine.conversation import tool_message
from runtime.language.data import Json, JsonObject
from runtime.language.values import as_text
from runtime.ports import Message

HISTORY_SHAPE: JsonObject = {
    "type": ["array", "null"],
    "items": {
        "type": "object",
        "required": ["role"],
        "properties": {
            "role": {"enum": ["system", "user", "assistant", "tool"]},
            "toolCalls": {"type": "array", "items": {"type": "object", "required": ["id", "name", "arguments"]}},
        },
    },
}
NO_RESULT = {"isError": True, "message": "This call was never made."}


def trim_history(history: list[Json], most: int) -> list[Message]:
    """The newest whole turns that fit. A turn starts at a user message, so a call always keeps its result."""
    messages = _with_every_result(history)
    if len(messages) <= most:
        return messages
    starts = (at for at in range(len(messages) - most, len(messages)) if messages[at]["role"] == "user")
    return messages[next(starts, len(messages)) :]


def _with_every_result(history: list[Json]) -> list[Message]:
    """Providers refuse a result without its call, and a call without its result."""
    messages: list[Message] = []
    unanswered: dict[str, Json] = {}
    for message in history:
        if message["role"] != "tool":
            messages += (tool_message(call, NO_RESULT) for call in unanswered.values())
            unanswered = {call["id"]: call for call in message.get("toolCalls", [])}
        elif call := unanswered.pop(message.get("callId"), None):
            message = {"name": call["name"]} | message
        else:
            continue
        content = message.get("content")
        messages.append(message | {"content": "" if content is None else as_text(content)})
    return messages + [tool_message(call, NO_RESULT) for call in unanswered.values()]
