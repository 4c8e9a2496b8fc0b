import asyncio
import threading
import time
from contextlib import aclosing
from email.utils import formatdate

import pytest

from providers.config.entries import Config
from providers.connections import Connections
from tests.providers.helpers import SECRET, failure, outside, until
from tests.providers.models.asking import ask, sections
from tests.support.model_server import HttpError, ModelServer, Reply


def with_a_spare(url, **options):
    return sections(url) | {
        "models": {
            "general": {"provider": "main", "config": {"model": "first"} | options, "fallback": "spare"},
            "spare": {"provider": "main", "config": {"model": "second"} | options, "fallback": "general"},
        }
    }


@pytest.mark.parametrize(
    ("reply", "advice", "requests"),
    [
        (HttpError(401), "did not accept the API key", 1),
        (HttpError(404, "model 'tiny' not found"), "Check the model name", 1),
        (HttpError(404), "Check the base URL", 1),
        (HttpError(429, "insufficient_quota"), "Add credit", 1),
        (HttpError(400), "role's settings", 1),
        (HttpError(400, "the request exceeds the available context size"), "Send less", 1),
        (Reply("Half a", finish_reason="length"), "maxTokens", 1),
        (Reply("Half a", finish_reason="content_filter"), "refused", 1),
        (HttpError(429), "limiting the rate", 3),
        (HttpError(503), "`fallback`", 3),
        (Reply("Half a", drop=True), "no usable reply", 3),
        (Reply(reasoning="Hmm"), "wrote no reply", 3),
    ],
)
async def test_a_failure_says_what_to_do_and_is_retried_only_if_it_may_pass(scripted, reply, advice, requests):
    server, models = scripted(*[reply] * 4)

    error = await failure(ask(models))

    assert (error.code, len(server.requests)) == ("model", requests)
    assert advice in error.message


async def test_a_server_that_is_down_is_named(connect):
    with ModelServer([]) as stopped:
        models = outside(connect(**sections(stopped.url))).models

    assert f"could not be reached at {stopped.url}" in (await failure(ask(models))).message


@pytest.mark.parametrize("headers", [{"Retry-After": "0.3"}, {"retry-after-ms": "300", "Retry-After": "99"}])
async def test_retry_after_holds_back_the_call_and_others_to_that_model(connect, headers):
    arrivals = []

    def answer(_):
        arrivals.append(time.monotonic())
        return "Hi" if arrivals[1:] else HttpError(429, headers=headers)

    with ModelServer(answer) as server:
        models = outside(connect(**sections(server.url, retries=0))).models
        await failure(ask(models))
        await ask(models)
        arrivals_of_two_calls, arrivals[:] = list(arrivals), []
        await ask(outside(connect(**sections(server.url))).models)

    assert all(later - earlier >= 0.3 for earlier, later in (arrivals_of_two_calls, arrivals))


@pytest.mark.parametrize("wait", [lambda: "120", lambda: formatdate(time.time() + 120, usegmt=True)])
async def test_a_wait_that_would_pass_the_deadline_fails_at_once(scripted, wait):
    server, models = scripted(HttpError(429, headers={"Retry-After": wait()}), "Unreached")

    assert "which is too long" in (await failure(ask(models, seconds=30))).message
    assert len(server.requests) == 1


async def test_a_long_wait_goes_to_the_fallback_and_later_calls_skip_the_limited_model(connect):
    with ModelServer([HttpError(429, headers={"Retry-After": "30"}), "One", "Two"]) as server:
        models = outside(connect(**with_a_spare(server.url))).models

        replies = [await ask(models), await ask(models)]

    assert [reply.facts["role"] for reply in replies] == ["spare", "spare"]
    assert [sent["model"] for sent in server.requests] == ["first", "second", "second"]


async def test_a_role_retries_then_falls_back_and_a_cycle_of_fallbacks_ends(connect):
    with ModelServer([HttpError(429), HttpError(500), "From the spare", *[HttpError(500)] * 4]) as server:
        models = outside(connect(**with_a_spare(server.url, retries=1))).models

        assert (await ask(models)).model == "second"
        assert "Its fallback failed too" in (await failure(ask(models))).message
        assert len(server.requests) == 7


async def test_a_silent_model_leaves_its_fallback_time_to_answer(connect):
    rest = threading.Event()
    with ModelServer(["Warm", Reply("Never more", hold=rest), "From the spare"]) as server:
        models = outside(connect(**with_a_spare(server.url))).models
        await ask(models)

        reply = await ask(models, seconds=1)
        rest.set()

    assert reply.message["content"] == "From the spare"


@pytest.mark.parametrize(
    ("second", "shown"), [("Good morning to you", "Good morning to you"), ("Hello there, and welcome", "Good morn")]
)
async def test_text_is_never_shown_twice(scripted, second, shown):
    _, models = scripted(Reply("Good morn", drop=True), second)
    pieces = []

    reply = await ask(models, on_text=pieces.append)

    assert ("".join(pieces), reply.message["content"]) == (shown, second)


async def test_tokens_of_a_reply_that_was_cut_off_are_counted(connect):
    cut = Reply("Half a", finish_reason="length", input_tokens=100, output_tokens=50)
    with ModelServer([cut, "Whole", cut, cut]) as server:
        models = outside(connect(**with_a_spare(server.url))).models

        assert (await ask(models)).usage == {"inputTokens": 110, "outputTokens": 55, "usd": 0}
        assert (await failure(ask(models))).usage["outputTokens"] == 100


async def test_a_provider_makes_no_more_calls_at_once_than_its_limit_and_cancels_free_their_places(connect):
    rest = threading.Event()
    with ModelServer(lambda _: Reply("Hello there", hold=rest)) as server:
        config = with_a_spare(server.url)
        config["providers"]["main"]["maxConcurrency"] = 2
        models, begun = outside(connect(**config)).models, []
        calls = [asyncio.create_task(ask(models, on_text=begun.append)) for _ in range(3)]
        calls.append(asyncio.create_task(ask(models, on_text=begun.append, role="spare")))

        await until(lambda: len(begun) == 2)
        assert len(server.requests) == 2
        calls.pop(0).cancel()
        await until(lambda: len(begun) == 3)
        assert len(server.requests) == 3
        rest.set()

        assert len(await asyncio.gather(*calls)) == 3


async def test_health_blames_the_provider_only_for_what_is_its_fault():
    heard = []
    with ModelServer([HttpError(400), HttpError(401, f"bad {SECRET}"), "Hi"]) as server:
        connections = Connections(
            Config.model_validate(sections(server.url)), on_health=lambda *news: heard.append(news)
        )
        async with aclosing(connections):
            models = outside(connections).models
            await failure(ask(models))
            await failure(ask(models))
            await ask(models)

    assert [(section, error is None) for section, _, error in heard] == [
        ("models", False),
        ("models", False),
        ("providers", False),
        ("models", True),
        ("providers", True),
    ]
    assert SECRET not in str(heard)
