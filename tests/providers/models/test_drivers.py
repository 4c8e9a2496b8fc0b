"""Each built-in driver, at the wire."""

import json
import subprocess
import sys
from base64 import b64encode
from collections.abc import Callable
from contextlib import aclosing
from dataclasses import dataclass
from itertools import permutations

import pytest

from providers.config.entries import Config
from providers.connections import Connections
from tests.providers.helpers import SECRET, failure, outside
from tests.providers.models import formats
from tests.providers.models.asking import ASK, SCHEMA, answered, ask, events, in_turn
from tests.support.web_server import Page

CLOSED = {"type": "object", "required": ["day"], "properties": {"day": {"type": "string"}, "hour": {"type": "integer"}}}
FILES = {"image": b"\x89PNG\r\n\x1a\nnot much", "pdf": b"%PDF-1.4 not much", "text": "\ufeffa,b\r\n1,é\r\n".encode()}


@dataclass
class Api:
    type: str
    model: str
    stream: Callable
    path: str
    key_header: str
    schema_at: str
    limit_at: str
    results: str
    """How a call's result is marked."""
    settings: tuple = ()

    def provider(self, url):
        address = {"endpoint": f"{url}/"} if self.type == "azure-openai" else {"baseUrl": url}
        return {
            "type": self.type,
            "config": {"apiKey": SECRET, "headers": {"X-Team": "a"}, **address, **dict(self.settings)},
        }


RESPONSES = ("text.format.schema", "max_output_tokens", '"function_call_output"')
CHAT = ("response_format.json_schema.schema", "max_tokens", '"tool_call_id"')
APIS = {
    "openai": Api("openai", "gpt-6.1-terra", formats.responses, "/responses", "Authorization", *RESPONSES),
    "azure": Api("azure-openai", "gpt-6.1-terra", formats.responses, "/openai/v1/responses", "api-key", *RESPONSES),
    "azure-dated": Api(
        "azure-openai",
        "team model",
        formats.chat,
        "/openai/deployments/team%20model/chat/completions?api-version=2024-10-21",
        "api-key",
        *CHAT,
        settings=(("apiVersion", "2024-10-21"),),
    ),
    "anthropic": Api(
        "anthropic",
        "claude-sonnet-5-5",
        formats.anthropic,
        "/v1/messages",
        "Authorization",
        "output_config.format.schema",
        "max_tokens",
        '"tool_result"',
    ),
    "google": Api(
        "google",
        "gemini-3.5-flash-lite",
        formats.google,
        "/v1beta/models/gemini-3.5-flash-lite:streamGenerateContent?alt=sse",
        "x-goog-api-key",
        "generationConfig.responseJsonSchema",
        "generationConfig.maxOutputTokens",
        '"functionResponse"',
    ),
}


def at(body, place):
    for key in place.split("."):
        body = (body or {}).get(key)
    return body


@pytest.fixture(params=APIS.values(), ids=APIS)
def api(request):
    return request.param


@pytest.fixture
async def start(api, serve):
    async def read_file(file_id):
        return FILES.get(file_id)

    async with aclosing(Connections(Config(), read_file=read_file)) as connections:

        def start(*pages, **options):
            server = serve(in_turn(*pages))
            role = {"provider": "main", "config": {"model": api.model} | options}
            connections.reconfigure(Config(providers={"main": api.provider(server.url)}, models={"general": role}))
            return server, outside(connections).models

        yield start


async def test_a_reply_is_streamed_counted_and_priced(api, start, monkeypatch):
    for name in ("OPENAI_ORG_ID", "OPENAI_ADMIN_KEY", "ANTHROPIC_AUTH_TOKEN", "GOOGLE_API_KEY"):
        monkeypatch.setenv(name, "the-operators")
    for name in ("OPENAI_CUSTOM_HEADERS", "ANTHROPIC_CUSTOM_HEADERS"):
        monkeypatch.setenv(name, "X-Mine: the-operators")
    server, models = start(api.stream(), maxTokens=5000, extraBody={"custom": 3})
    pieces = []

    reply = await ask(models, on_text=pieces.append, prompt="Be brief.")

    assert (pieces, reply.message["content"]) == (["Hello", " there"], "Hello there")
    assert (reply.usage["inputTokens"], reply.usage["outputTokens"]) == (1000, 100)
    assert 0.0001 < reply.usage["usd"] < 0.01
    (sent,) = server.requests
    assert sent.path.removesuffix("?beta=true") == api.path
    assert (sent.headers[api.key_header].removeprefix("Bearer "), sent.headers["X-Team"]) == (SECRET, "a")
    assert "the-operators" not in str(sent.headers)
    assert (at(sent.json, api.limit_at), sent.json["custom"]) == (5000, 3)
    assert b"Be brief." in sent.body


async def test_calls_make_a_round_trip_with_their_signed_reasoning(api, start):
    server, models = start(api.stream(calls=True), api.stream(), reasoningEffort="low")

    first = await ask(models, tools=[ASK])
    await ask(models, answered(first.message), tools=[ASK])

    assert [call["arguments"] for call in first.message["toolCalls"]] == [{"question": "When?"}, {"question": "Who?"}]
    opening, follow_up = (sent.body.decode() for sent in server.requests)
    assert ASK.description in opening
    assert '"low"' in opening.lower()
    assert [follow_up.count(text) for text in (formats.SIGNATURE, "Hello there", api.results)] == [1, 1, 2]


async def test_a_reply_schema_is_enforced_and_its_optional_fields_stay_optional(api, start):
    server, models = start(api.stream())

    await ask(models, reply_schema=CLOSED)

    enforced = at(server.requests[0].json, api.schema_at)
    assert (set(enforced["properties"]), enforced["required"]) == ({"day", "hour"}, ["day"])


async def test_a_free_form_map_in_a_schema_is_never_closed(api, start):
    server, models = start(api.stream())

    await ask(models, reply_schema=SCHEMA, tools=[ASK])

    assert '"additionalProperties": false' not in json.dumps(at(server.requests[0].json, api.schema_at))


async def test_images_and_documents_go_as_files_and_text_as_text(api, start):
    server, models = start(api.stream())
    kinds = {"image": "image/png", "pdf": "application/pdf", "text": "text/csv"}
    files = [{"fileId": name, "name": name, "mediaType": kind, "size": 1} for name, kind in kinds.items()]

    await ask(models, [{"role": "user", "content": "Read these", "attachments": files}])

    sent = json.dumps(server.requests[0].json, ensure_ascii=False)
    assert all(b64encode(FILES[name]).decode() in sent and kinds[name] in sent for name in ("image", "pdf"))
    assert '<file name=\\"text\\">\\na,b\\n1,é\\n' in sent


@pytest.mark.parametrize(
    ("stop", "told"), [("cut", "ran out of tokens"), ("filtered", "refused to reply"), ("never", "no usable reply")]
)
async def test_half_a_reply_is_a_failure(api, start, stop, told):
    _, models = start(api.stream(stop=stop), retries=0)

    assert told in (await failure(ask(models))).message


async def test_an_error_in_mid_stream_is_told_and_retried(api, start):
    server, models = start(api.stream(stop="failed"), retries=1)

    assert "Overloaded" in (await failure(ask(models))).message
    assert len(server.requests) == 2


@pytest.mark.parametrize("api", [APIS["anthropic"]])
@pytest.mark.parametrize("stop", ["model_context_window_exceeded", "schema_enforcement_failed", "pause_turn"])
async def test_anthropics_other_ways_to_stop_early_are_failures(api, start, stop):
    _, models = start(api.stream(stop=stop), retries=0)

    await failure(ask(models))


@pytest.mark.parametrize("api", [APIS["google"]])
async def test_googles_wait_is_read_from_the_body(api, start):
    details = [{"@type": "type.googleapis.com/google.rpc.RetryInfo", "retryDelay": "900s"}]
    error = {"code": 429, "message": "Later", "status": "RESOURCE_EXHAUSTED", "details": details}
    _, models = start(Page({"error": error}, 429))

    assert "a wait of 900s" in (await failure(ask(models))).message


@pytest.mark.parametrize("api", [APIS["google"]])
async def test_a_prompt_that_google_blocks_is_not_sent_again(api, start):
    server, models = start(events({"promptFeedback": {"blockReason": "SAFETY"}}))

    assert "refused" in (await failure(ask(models))).message
    assert len(server.requests) == 1


@pytest.mark.parametrize("status", [429, 500])
async def test_only_flowyard_retries(api, start, status):
    server, models = start(Page({"error": {"code": status, "message": "Later"}}, status), retries=1)

    assert "Later" in (await failure(ask(models))).message
    assert len(server.requests) == 2


async def test_retry_after_is_heard(api, start):
    _, models = start(Page({"error": {"code": 429, "message": "Later"}}, 429, {"Retry-After": "900"}))

    assert "a wait of 900s" in (await failure(ask(models))).message


async def test_a_wrong_key_is_named_but_not_shown(api, start):
    _, models = start(Page({"error": {"code": 401, "message": f"Not {SECRET}"}}, 401))

    message = (await failure(ask(models))).message

    assert "did not accept the API key" in message
    assert "Not [redacted]" in message


@pytest.mark.parametrize(("first", "second"), list(permutations(["openai", "azure-dated", "anthropic", "google"], 2)))
async def test_a_fallback_gets_the_calls_but_not_the_signatures_of_another_provider(connect, serve, first, second):
    first, second = APIS[first], APIS[second]
    usual = serve(in_turn(first.stream(calls=True), Page({"error": {"message": "Down"}}, 503), first.stream()))
    spare = serve(in_turn(second.stream(calls=True)))
    providers = {"usual": first.provider(usual.url), "spare": second.provider(spare.url)}
    roles = {
        "general": {"provider": "usual", "config": {"model": first.model, "retries": 0}, "fallback": "spare"},
        "spare": {"provider": "spare", "config": {"model": second.model}},
    }
    models = outside(connect(providers=providers, models=roles)).models

    so_far = answered((await ask(models, tools=[ASK])).message)
    from_spare = await ask(models, so_far, tools=[ASK])
    await ask(models, answered(from_spare.message, so_far), tools=[ASK])

    crossed, back = spare.requests[0].body.decode(), usual.requests[2].body.decode()
    assert from_spare.facts["provider"] == "spare"
    assert [crossed.count(text) for text in (formats.SIGNATURE, "Pondering", "functions.", second.results)] == [
        0,
        0,
        0,
        2,
    ]
    assert [back.count(text) for text in (formats.SIGNATURE, first.results)] == [1, 4]


def test_reading_a_configuration_imports_no_sdk():
    providers = {name: api.provider("http://127.0.0.1:9") for name, api in APIS.items()}
    program = f"""
import sys
from providers.config.entries import Config
from providers.connections import Connections
Connections(Config(providers={providers!r}))
print(*(name for name in ("pydantic_ai", "openai", "anthropic", "google.genai") if name in sys.modules))
import providers.models.link, providers.models.chat.model
print(*(name for name in ("openai", "anthropic", "google.genai") if name in sys.modules))
"""
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, check=True).stdout.strip() == b""
