"""A conversation, from the journal's messages to the library's, fit for a model that may not have written it."""

import hashlib
import json
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby, takewhile

from pydantic_ai import messages as ai

from providers.models import native
from providers.models.attachments import Contents
from runtime.language.values import as_text
from runtime.ports import FileReference, Message, ToolCall


def portable_id(seed: str) -> str:
    """Nine letters and digits, which is all that the strictest servers accept."""
    return hashlib.sha256(seed.encode(errors="replace")).hexdigest()[:9]


class History:
    def __init__(self, author: str, files: Contents) -> None:
        self._author, self._files = author, files
        self._ids: dict[str, str] = {}
        """For the latest calls, from the journal's id to the one that is sent."""
        self._used: set[str] = set()

    def of(self, prompt: str | None, messages: list[Message]) -> list[ai.ModelMessage]:
        leading = [message["content"] for message in takewhile(lambda each: each["role"] == "system", messages)]
        system = "\n\n".join(filter(None, [prompt, *leading]))
        rest = [message for message in messages[len(leading) :] if _says_something(message)]
        if not rest:  # Most APIs refuse a conversation without a user's turn.
            return [ai.ModelRequest([ai.UserPromptPart(system)])]
        history: list[ai.ModelMessage] = []
        opening = [Message(role="system", content=system)] if system else []
        for is_reply, run in groupby([*opening, *rest], key=lambda message: message["role"] == "assistant"):
            said = list(run)
            history += map(self._response, said) if is_reply else [ai.ModelRequest(list(map(self._request_part, said)))]
        return history

    def _request_part(self, message: Message) -> ai.ModelRequestPart:
        if message["role"] == "system":
            return ai.SystemPromptPart(message["content"])
        if message["role"] == "user":
            items = [*map(self._attachment, message.get("attachments", ())), message["content"]]
            texts = [item for item in items if isinstance(item, str)]
            is_text = len(texts) == len(items)
            return ai.UserPromptPart("\n\n".join(filter(None, texts)) if is_text else list(filter(None, items)))
        return ai.ToolReturnPart(
            tool_name=message.get("name", ""),
            content=message["content"],
            tool_call_id=self._ids.get(message.get("callId", ""), ""),
            outcome="failed" if message.get("isError") else "success",
        )

    def _attachment(self, file: FileReference) -> str | ai.BinaryContent:
        content = self._files[file["fileId"], file["mediaType"]]
        if isinstance(content, str):
            return f"<file name={json.dumps(file['name'], ensure_ascii=False)}>\n{content}\n</file>"
        return ai.BinaryContent(content, media_type=file["mediaType"], identifier=file["name"])

    def _response(self, message: Message) -> ai.ModelResponse:
        kept = native.restore(message.get("native"), self._author) or ai.ModelResponse(parts=[])
        return replace(kept, parts=list(self._filled(kept, message)))

    def _filled(self, kept: ai.ModelResponse, message: Message) -> Iterator[ai.ModelResponsePart]:
        """In the order in which the model wrote them, which signatures depend on."""
        text, calls = message["content"], iter(message.get("toolCalls", ()))
        for part in kept.parts:
            if isinstance(part, ai.ThinkingPart):
                yield part
            elif isinstance(part, ai.TextPart) and text:
                yield replace(part, content=text)
                text = ""
            elif isinstance(part, ai.ToolCallPart) and (call := next(calls, None)):
                yield self._call(call, part)
        if text:
            yield ai.TextPart(text)
        yield from (self._call(call, ai.ToolCallPart("")) for call in calls)

    def _call(self, call: ToolCall, original: ai.ToolCallPart) -> ai.ToolCallPart:
        sent = call["id"]
        is_acceptable = sent == original.tool_call_id or native.USUAL_ID.fullmatch(str(sent))
        # Some servers start from the same id in every reply, and others refuse a conversation that repeats one.
        if not is_acceptable or sent in self._used:
            sent = portable_id(f"{len(self._used)} {sent}")
        self._ids[call["id"]] = sent
        self._used.add(sent)
        return replace(original, tool_name=call["name"], tool_call_id=sent, args=as_text(call["arguments"] or {}))


def _says_something(message: Message) -> bool:
    return bool(message["role"] != "assistant" or message["content"] or message.get("toolCalls"))
