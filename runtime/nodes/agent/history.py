"""Earlier messages, made fit to send."""

from runtime.engine.conversation import tool_message
from runtime.language.data import Json, JsonObject
from runtime.language.values import as_text
from runtime.ports import Message

_FILE: JsonObject = {
    "required": ["fileId", "name", "mediaType"],
    "properties": {key: {"type": "string"} for key in ("fileId", "name", "mediaType")},
}
ATTACHMENTS_SHAPE: JsonObject = {
    "type": ["object", "array", "null"],
    "items": {"type": ["object", "null"], **_FILE},
    **_FILE,
}
HISTORY_SHAPE: JsonObject = {
    "type": ["array", "null"],
    "items": {
        "type": "object",
        "required": ["role"],
        "properties": {
            "role": {"enum": ["system", "user", "assistant", "tool"]},
            "attachments": {"type": "array", "items": {"type": "object", **_FILE}},
            "toolCalls": {"type": "array", "items": {"type": "object", "required": ["id", "name", "arguments"]}},
        },
    },
}
NO_RESULT = {"isError": True, "message": "This call was never made."}


def opening_messages(given: Json, attached: Json) -> list[Message]:
    """Nulls are passed over, so that an optional upload needs no condition."""
    files = [file for file in (attached if isinstance(attached, list) else [attached]) if file is not None]
    message = Message(role="user", content="" if given is None else as_text(given))
    if files:
        message["attachments"] = files
    return [message] if files or given is not None else []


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
