import pytest

from providers.config.entries import Config
from providers.models.diagnosis import Examination
from tests.providers.helpers import SECRET
from tests.providers.models.asking import sections
from tests.support.model_server import HttpError, ModelServer
from tests.support.web_server import Page


async def examined(url, **settings):
    config = Config.model_validate(sections(url, **settings))
    return await Examination(config, "main").of_model(config.models["general"])


@pytest.mark.parametrize(
    ("reply", "problem", "told"),
    [
        ("OK", None, "smal answered"),
        (HttpError(401, f"Not {SECRET}"), "key", "Not [redacted]"),
        (HttpError(429, "insufficient_quota"), "quota", "out of credit"),
        (HttpError(404), "model", 'Did you mean "small"? It offers large, small.'),
        (HttpError(400, "smal is not a valid model ID"), "model", "It offers large, small."),
    ],
)
async def test_a_model_is_tried_once(reply, problem, told):
    with ModelServer([reply]) as server:
        found = await examined(server.url, model="smal")

    assert (found.problem, len(server.requests)) == (problem, 1)
    assert told in found.message


async def test_a_base_url_without_its_v1_is_put_right():
    with ModelServer([]) as server:
        found = await examined(server.url.removesuffix("/v1"))

    assert found.problem == "address"
    assert found.message.endswith(f"There is one at {server.url}")


async def test_a_server_out_of_reach_is_told_from_one_without_https():
    with ModelServer([]) as server:
        without_https = await examined(server.url.replace("http:", "https:"))
    stopped = await examined(server.url)

    assert (without_https.problem, stopped.problem) == ("unreachable", "unreachable")
    assert "Try http://" in without_https.message
    assert "nothing is listening there" in stopped.message


@pytest.mark.parametrize("key", ["ключ-12345678", "two\nlines-12345678"])
async def test_a_key_that_cannot_be_sent_is_blamed(key):
    with ModelServer([]) as server:
        found = await examined(server.url, key=key)

    assert found.problem == "key"
    assert "12345678" not in found.message


GEMINI = [
    {"name": "models/chatty", "supportedGenerationMethods": ["generateContent"]},
    {"name": "models/embedding", "supportedGenerationMethods": ["embedContent"]},
]


@pytest.mark.parametrize(
    ("kind", "path", "header", "listing"),
    [
        ("openai", "/models", "Authorization", {"data": [{"id": "chatty"}, {"id": "text-embedding-3-small"}]}),
        ("openai-compatible", "/models", "Authorization", [{"id": "chatty"}]),
        ("anthropic", "/v1/models?limit=1000", "Authorization", {"data": [{"id": "chatty"}]}),
        ("google", "/v1beta/models?pageSize=1000", "x-goog-api-key", {"models": GEMINI}),
    ],
)
async def test_each_driver_lists_its_chat_models(serve, kind, path, header, listing):
    server = serve(lambda _: Page(listing))

    found = await Examination(Config.model_validate(sections(server.url, kind=kind)), "main").of_listing()

    assert (found.problem, found.models, server.requests[0].path) == (None, ["chatty"], path)
    assert SECRET in server.requests[0].headers[header]


@pytest.mark.parametrize(
    ("page", "problem"),
    [
        (Page(b"<html>Welcome</html>"), "address"),
        (Page({"hello": 1}), "address"),
        (Page({"error": {"code": 400, "message": "API key not valid. Please pass a valid API key."}}, 400), "key"),
    ],
)
async def test_a_list_that_does_not_come_is_explained(serve, page, problem):
    config = Config.model_validate(sections(serve(lambda _: page).url, kind="google"))

    assert (await Examination(config, "main").of_listing()).problem == problem
