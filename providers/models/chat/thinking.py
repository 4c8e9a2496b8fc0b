"""Tells a reply's text from its reasoning, which may come in a field, in parts of the content, or between tags."""

import re

from pydantic_ai import messages as ai

from providers.models.chat.chunks import joined
from runtime.language.data import Json, JsonObject

FIELDS = ("reasoning_content", "reasoning", "reasoning_text")
DETAILS = "reasoning_details"
TAGS = {"<think>": "</think>", "<thinking>": "</thinking>", "<thought>": "</thought>", "[THINK]": "[/THINK]"}
# Where the chat template wrote the opening tag. A reply that speaks of the tag quotes it, or has a space before it.
UNOPENED = re.compile(r"""(?<![`"' ])</think>""")


class Thinking:
    def __init__(self) -> None:
        self._fields: dict[str, list[str]] = {}
        self._details: list[JsonObject] = []
        self._tagged = ""
        self._held = ""
        """Text that may yet turn out to be, or be inside, the tags that open a reply."""
        self._text: list[str] = []

    def take(self, delta: JsonObject) -> str:
        """Returns the text that is new and fit to show."""
        # A server that fills two of these says the same in both.
        if name := next((name for name in FIELDS if delta.get(name) and isinstance(delta[name], str)), None):
            self._fields.setdefault(name, []).append(delta[name])
        for detail in delta.get(DETAILS) or ():
            self._add_detail(detail)
        text = self._text_of(delta.get("content"))
        if text and not self._text:
            text = self._past_the_tags(text)
        if text:
            self._text.append(text)
        return text

    def _text_of(self, content: Json) -> str:
        if not isinstance(content, list):
            return content or ""
        for part in content:
            if isinstance(part, dict) and part.get("type") == "thinking":
                self._tagged += self._text_of(part.get("thinking"))
        return "".join(part if isinstance(part, str) else part.get("text") or "" for part in content)

    def _add_detail(self, detail: JsonObject) -> None:
        """OpenRouter streams each block in pieces, and wants it back whole."""
        last = self._details[-1] if self._details else {}
        is_continued = all(last.get(key) == detail.get(key) for key in ("type", "index")) and "data" not in detail
        if not (last and is_continued):
            self._details.append(dict(detail))
            return
        for key, value in detail.items():
            if value:
                last[key] = (last.get(key) or "") + value if key in ("text", "summary") else value

    def _past_the_tags(self, piece: str) -> str:
        self._held += piece
        start = self._held.lstrip()
        for opening, closing in TAGS.items():
            if opening.startswith(start):
                return ""
            if start.startswith(opening):
                thought, is_closed, rest = start.removeprefix(opening).partition(closing)
                if not is_closed:
                    return ""
                self._tagged, self._held = self._tagged + (thought or " "), ""
                return self._past_the_tags(rest)
        text, self._held = self._held, ""
        return start if self._tagged or self._fields else text

    def parts(self) -> list[ai.ModelResponsePart]:
        text, tagged = joined(self._text), joined([self._tagged])
        if self._held.lstrip().startswith(tuple(TAGS)):
            tagged += self._held
        else:
            text += self._held
        found = None if tagged or self._fields or text.startswith(("{", "[", "```")) else UNOPENED.search(text)
        if found and "<think>" not in text[: found.start()]:
            tagged, text = text[: found.start()], text[found.end() :].lstrip()
        thoughts = [ai.ThinkingPart(joined(pieces), id=name) for name, pieces in self._fields.items()]
        if self._details:
            thoughts.append(ai.ThinkingPart("", id=DETAILS, provider_details={DETAILS: self._details}))
        if tagged.strip():
            thoughts.append(ai.ThinkingPart(tagged.strip(), id="content"))
        return [*thoughts, ai.TextPart(text)]
