"""The body of a request, as the protocol has it."""

from pydantic_ai import messages as ai
from pydantic_ai.models import ModelRequestParameters
from pydantic_ai.tools import ToolDefinition

from providers.config.models import ModelOptions
from providers.models.chat.thinking import DETAILS, FIELDS
from runtime.language.data import Json, JsonObject

AUDIO_FORMATS = {"audio/wav": "wav", "audio/x-wav": "wav", "audio/mpeg": "mp3"}


def request_body(options: ModelOptions, history: list[ai.ModelMessage], asked: ModelRequestParameters) -> JsonObject:
    messages: list[JsonObject] = []
    for message in history:
        messages += [_reply(message)] if isinstance(message, ai.ModelResponse) else map(_said, message.parts)
    schema = asked.output_object and {"name": asked.output_object.name, "schema": asked.output_object.json_schema}
    body = {
        "model": options.model,
        "messages": messages,
        "stream": True,
        "stream_options": {"include_usage": True},
        "tools": list(map(_tool, asked.function_tools)) or None,
        "response_format": schema and {"type": "json_schema", "json_schema": schema},
        "temperature": options.temperature,
        "max_tokens": options.max_tokens,
        "reasoning_effort": options.reasoning_effort,
    } | options.extra_body
    if not body["stream"]:
        body["stream_options"] = None
    return {key: value for key, value in body.items() if value is not None}


def _tool(tool: ToolDefinition) -> JsonObject:
    function = {"name": tool.name, "description": tool.description or "", "parameters": tool.parameters_json_schema}
    return {"type": "function", "function": function}


def _said(part: ai.ModelRequestPart) -> JsonObject:
    match part:
        case ai.ToolReturnPart():
            return {"role": "tool", "tool_call_id": part.tool_call_id, "content": part.model_response_str()}
        case ai.UserPromptPart():
            return {"role": "user", "content": _content(part)}
        case ai.SystemPromptPart():
            return {"role": "system", "content": part.content}
    raise TypeError(f"A {type(part).__name__} cannot be sent as a chat message.")


def _content(part: ai.UserPromptPart) -> Json:
    if isinstance(part.content, str):
        return part.content
    return [
        _file(item) if isinstance(item, ai.BinaryContent) else {"type": "text", "text": item} for item in part.content
    ]


def _file(file: ai.BinaryContent) -> JsonObject:
    if file.is_image:
        return {"type": "image_url", "image_url": {"url": file.data_uri}}
    if file.media_type in AUDIO_FORMATS:
        return {"type": "input_audio", "input_audio": {"data": file.base64, "format": AUDIO_FORMATS[file.media_type]}}
    return {"type": "file", "file": {"filename": file.identifier, "file_data": file.data_uri}}


def _reply(response: ai.ModelResponse) -> JsonObject:
    # Empty text, since more chat templates fail on a null than servers insist on one.
    message: JsonObject = {"role": "assistant", "content": response.text or ""}
    for part in response.parts:
        match part:
            case ai.ThinkingPart(id=str(name)) if name in FIELDS:
                message[name] = part.content
            case ai.ThinkingPart(provider_details=dict(details)) if DETAILS in details:
                message[DETAILS] = details[DETAILS]
            case ai.ThinkingPart() if response.tool_calls:
                message["content"] = f"<think>{part.content}</think>{message['content']}"
            case ai.ToolCallPart():
                function = {"name": part.tool_name, "arguments": part.args_as_json_str()}
                call = {"id": part.tool_call_id, "type": "function", "function": function}
                message.setdefault("tool_calls", []).append(call | (part.provider_details or {}))
    return message
