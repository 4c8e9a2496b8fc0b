"""Other ways to put a request, each taken only after a server has refused the usual one and named the cause."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import groupby

from providers.models.chat.thinking import DETAILS, FIELDS
from providers.models.history import portable_id
from providers.models.refusals import Refused
from runtime.language.data import Json, JsonObject

Change = Callable[[JsonObject], JsonObject]
# A chat template's own refusal comes as a 500, or with no status inside a stream.
NEGOTIABLE = (400, 422, 500, 501, None)
# Google's documented stand-in, for calls that another model made.
NO_SIGNATURE = {"google": {"thought_signature": "skip_thought_signature_validator"}}


def _without(*keys: str) -> Change:
    return lambda fields: {key: value for key, value in fields.items() if key not in keys}


def _each_message(change: Change) -> Change:
    return lambda body: body | {"messages": list(map(change, body["messages"]))}


def _each_caller(change: Change) -> Change:
    return _each_message(lambda message: change(message) if "tool_calls" in message else message)


def _newer_token_limit(body: JsonObject) -> JsonObject:
    return {"max_completion_tokens" if key == "max_tokens" else key: value for key, value in body.items()}


def _short_ids(message: JsonObject) -> JsonObject:
    if "tool_call_id" in message:
        return message | {"tool_call_id": portable_id(message["tool_call_id"])}
    calls = [call | {"id": portable_id(call["id"])} for call in message.get("tool_calls", ())]
    return message | {"tool_calls": calls} if calls else message


def _signed(message: JsonObject) -> JsonObject:
    first, *others = message["tool_calls"]
    return message | {"tool_calls": [{"extra_content": NO_SIGNATURE} | first, *others]}


def _one_system_message(body: JsonObject) -> JsonObject:
    return _merged(body | {"messages": sorted(body["messages"], key=lambda message: message["role"] != "system")})


def _no_system_message(body: JsonObject) -> JsonObject:
    as_user = _each_message(lambda message: message | {"role": "user"} if message["role"] == "system" else message)
    return _merged(as_user(body))


def _merged(body: JsonObject) -> JsonObject:
    messages: list[JsonObject] = []
    for role, run in groupby(body["messages"], key=lambda message: message["role"]):
        if role in ("system", "user"):
            messages.append({"role": role, "content": _joined([message["content"] for message in run])})
        else:
            messages += run
    return body | {"messages": messages}


def _joined(contents: list[Json]) -> Json:
    if all(isinstance(content, str) for content in contents):
        return "\n\n".join(contents)
    return [part for each in contents for part in ([{"type": "text", "text": each}] if isinstance(each, str) else each)]


def _not_streamed(body: JsonObject) -> JsonObject:
    return _without("stream_options")(body) | {"stream": False}


_with_reasoning = _each_caller(lambda message: {"reasoning_content": ""} | message)
_null_for_no_text = _each_caller(lambda message: message | {"content": message["content"] or None})

ON_OFFER: dict[str, Change] = {
    r"stream_options|include_usage": _without("stream_options"),
    r"max_completion_tokens": _newer_token_limit,
    r"unsupported \w+: 'temperature'|temperature\W+(is )?(not supported|deprecated)": _without("temperature"),
    r"reasoning_content.{0,80}(passed back|is missing)|missing.{0,20}reasoning_content": _with_reasoning,
    r"\breasoning(_content|_details|_text)?['\"]": _each_message(_without(*FIELDS, DETAILS)),
    r"thought.signature": _each_caller(_signed),
    r"tool.call.id.{0,80}length of 9": _each_message(_short_ids),
    r"content.{0,60}(empty|blank|at least 1)": _null_for_no_text,
    r"system message must be|roles must alternate|got system": _one_system_message,
    r"must alternate|got system|system.{0,30}not (supported|enabled)|developer instruction": _no_system_message,
    r"\bstream(ing)?\W.{0,40}not (supported|allowed)|(not support|tools with|verified to) stream": _not_streamed,
}


@dataclass(frozen=True, slots=True)
class Concessions:
    made: frozenset[str] = frozenset()

    def applied_to(self, body: JsonObject) -> JsonObject:
        for complaint, change in ON_OFFER.items():
            body = change(body) if complaint in self.made else body
        return body

    def after(self, refusal: Refused, body: JsonObject) -> "Concessions | None":
        """With one more that answers the refusal and changes the request, if there is one."""
        if refusal.status not in NEGOTIABLE:
            return None
        sent = self.applied_to(body)
        for complaint in ON_OFFER:
            further = Concessions(self.made | {complaint})
            if re.search(complaint, refusal.said, re.IGNORECASE | re.DOTALL) and further.applied_to(body) != sent:
                return further
        return None

    def added_to(self, others: "Concessions") -> "Concessions":
        return Concessions(self.made | others.made)
