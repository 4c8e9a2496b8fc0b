"""What the tests of models share."""

import json

from runtime.ports import ModelRequest, OfferedTool
from tests.providers.helpers import SECRET
from tests.support.web_server import Page

HELLO = [{"role": "user", "content": "Hello"}]
SCHEMA = {"type": "object", "required": ["day"], "properties": {"day": {"type": "string"}, "more": {"type": "object"}}}
ASK = OfferedTool("ask_user", "Ask the user.", {"type": "object", "properties": {"question": {"type": "string"}}})


def sections(url, key=SECRET, kind="openai-compatible", **options):
    return {
        "providers": {"main": {"type": kind, "config": {"baseUrl": url, "apiKey": key}}},
        "models": {"general": {"provider": "main", "config": {"model": "tiny"} | options}},
    }


def ask(models, messages=HELLO, on_text=lambda _: None, role="general", prompt=None, **fields):
    return models.complete(ModelRequest(role, prompt, messages, **fields), on_text)


def answered(message, earlier=HELLO, **fields):
    """The conversation after a reply's calls, as it comes back from the journal."""
    results = [
        {"role": "tool", "callId": made["id"], "name": made["name"], "content": "ok"} for made in message["toolCalls"]
    ]
    return json.loads(json.dumps([*earlier, message, *(result | fields for result in results)]))


def events(*documents, named=False):
    def event(document):
        return (f"event: {document['type']}\n" if named else "") + f"data: {json.dumps(document)}\n\n"

    lines = (event(each) if isinstance(each, dict) else each for each in documents)
    return Page("".join(lines).encode(), headers={"Content-Type": "text/event-stream"})


def in_turn(*pages):
    """The last page is given again and again."""
    left = list(pages)
    return lambda _: left.pop(0) if left[1:] else left[0]
