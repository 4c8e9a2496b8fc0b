import asyncio
import json
import threading

import pytest

from providers.config.entries import Config
from tests.providers.helpers import SECRET, failure, outside, until
from tests.providers.models.asking import ASK, HELLO, SCHEMA, answered, ask, sections
from tests.support.model_server import Call, HttpError, ModelServer, Reply, call


async def test_a_reply_comes_with_usage_and_cost(scripted):
    options = {"price": {"input": 2, "output": 10}, "temperature": 0, "maxTokens": 50, "extraBody": {"top_k": 3}}
    server, models = scripted(Reply("Hi there", input_tokens=1000, output_tokens=100), **options)

    reply = await ask(models, prompt="Be brief.")

    assert (reply.message, reply.model) == ({"role": "assistant", "content": "Hi there"}, "tiny")
    assert reply.usage == {"inputTokens": 1000, "outputTokens": 100, "usd": 0.003}
    assert reply.facts == {"provider": "main", "role": "general"}
    (sent,) = server.requests
    assert sent["messages"] == [{"role": "system", "content": "Be brief."}, *HELLO]
    assert (sent["temperature"], sent["max_tokens"], sent["top_k"]) == (0, 50, 3)
    assert server.headers[0]["Authorization"] == f"Bearer {SECRET}"


async def test_listed_models_are_priced_and_others_cost_nothing(connect):
    with ModelServer(lambda _: "Hi") as server:
        providers = {"openai": {"config": {"baseUrl": server.url}}}
        roles = {name: {"provider": "openai", "config": {"model": name}} for name in ("gpt-4.1-mini", "homemade")}
        models = outside(connect(providers=providers, models=roles)).models

        assert (await ask(models, role="gpt-4.1-mini")).usage["usd"] > 0
        assert (await ask(models, role="homemade")).usage["usd"] == 0


async def test_text_arrives_before_the_reply_is_complete(scripted):
    rest, pieces = threading.Event(), []
    _, models = scripted(Reply("Good morning to you", hold=rest))

    asking = asyncio.create_task(ask(models, on_text=pieces.append))
    await until(lambda: pieces)
    assert not asking.done()
    rest.set()

    assert (await asking).message["content"] == "".join(pieces) == "Good morning to you"


async def test_a_secret_reaches_neither_the_stream_nor_the_reply_nor_an_error(scripted):
    _, models = scripted(f"It is {SECRET}, yes", HttpError(401, f"Wrong key {SECRET}"))
    pieces = []

    reply = await ask(models, on_text=pieces.append)

    assert reply.message["content"] == "".join(pieces) == "It is [redacted], yes"
    assert "Wrong key [redacted]" in (await failure(ask(models))).message


async def test_the_openai_key_is_not_sent_to_a_provider_without_one(scripted, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", SECRET)
    server, models = scripted("Hi", key=None)

    await ask(models)

    assert SECRET not in str(server.headers[0])


async def test_tool_calls_and_their_results_make_a_round_trip(scripted):
    server, models = scripted([call("ask_user", question="When?"), call("ask_user", question="Who?")], "Done")

    first = await ask(models, tools=[ASK])
    await ask(models, answered(first.message, isError=True), tools=[ASK])

    assert [made["arguments"] for made in first.message["toolCalls"]] == [{"question": "When?"}, {"question": "Who?"}]
    assert "native" not in first.message
    assert server.requests[0]["tools"][0]["function"]["parameters"] == ASK.input_schema
    _, assistant, *results = server.requests[1]["messages"]
    assert [made["id"] for made in assistant["tool_calls"]] == [result["tool_call_id"] for result in results]
    assert json.loads(results[0]["content"]) == {"error": "ok"}


@pytest.mark.parametrize("written", ["", " ", "null", "{}"])
async def test_empty_arguments_mean_an_empty_object_also_in_history(scripted, written):
    server, models = scripted(Call("ask_user", written), "Done")

    first = await ask(models, tools=[ASK])
    await ask(models, answered(first.message), tools=[ASK])

    assert first.message["toolCalls"][0]["arguments"] == {}
    assert server.requests[1]["messages"][1]["tool_calls"][0]["function"]["arguments"] == "{}"


@pytest.mark.parametrize("written", ['{"question": ', "[1]"])
async def test_broken_arguments_are_kept_as_text_and_sent_back_as_valid_json(scripted, written):
    server, models = scripted(Call("ask_user", written), "Done")

    first = await ask(models, tools=[ASK])
    await ask(models, answered(first.message), tools=[ASK])

    assert first.message["toolCalls"][0]["arguments"] == written
    assert written in json.loads(server.requests[1]["messages"][1]["tool_calls"][0]["function"]["arguments"]).values()


@pytest.mark.parametrize("given", ["", "same"])
async def test_every_call_gets_an_id_of_its_own(scripted, given):
    _, models = scripted([Call("ask_user", id=given), Call("ask_user", id=given)])

    calls = (await ask(models, tools=[ASK])).message["toolCalls"]

    assert len({made["id"] for made in calls} - {""}) == 2


async def test_reasoning_and_signatures_go_back_after_a_pause(scripted, connect):
    signature = {"extra_content": {"google": {"thought_signature": "abc"}}}
    server, models = scripted(Reply(calls=[Call("ask_user", extra=signature)], reasoning="I need a date."), "Done")
    pieces = []

    first = await ask(models, on_text=pieces.append, tools=[ASK])
    await ask(outside(connect(**sections(server.url))).models, answered(first.message), tools=[ASK])

    assistant = server.requests[1]["messages"][1]
    assert assistant["reasoning_content"] == "I need a date."
    assert assistant["tool_calls"][0]["extra_content"] == signature["extra_content"]
    assert pieces == []


@pytest.mark.parametrize("native", ["junk", {"author": "main/tiny", "message": {"kind": 3}}, {"author": "other"}])
async def test_foreign_native_data_is_left_out(scripted, native):
    server, models = scripted("Done")

    await ask(models, [*HELLO, {"role": "assistant", "content": "Hi", "native": native}, *HELLO])

    assert server.requests[0]["messages"][1] == {"role": "assistant", "content": "Hi"}


async def test_a_reply_schema_is_stated_and_enforced(scripted):
    server, models = scripted({"day": "Monday"})

    reply = await ask(models, prompt="Plan.", reply_schema=SCHEMA)

    (sent,) = server.requests
    assert json.loads(reply.message["content"]) == {"day": "Monday"}
    assert json.dumps(SCHEMA) in sent["messages"][0]["content"]
    enforced = sent["response_format"]["json_schema"]["schema"]
    assert enforced["required"] == ["day"]
    assert "additionalProperties" not in json.dumps(enforced)


@pytest.mark.parametrize(
    ("options", "tools", "is_enforced"),
    [({}, [ASK], False), ({"replyFormat": "json-schema"}, [ASK], True), ({"replyFormat": "prompt"}, [], False)],
)
async def test_a_schema_is_not_forced_where_that_would_block_tool_calls(scripted, options, tools, is_enforced):
    server, models = scripted('```json\n{"day": "Monday"}\n```\n', **options)

    reply = await ask(models, tools=tools, reply_schema=SCHEMA)

    assert ("response_format" in server.requests[0]) == is_enforced
    assert json.dumps(SCHEMA) in server.requests[0]["messages"][0]["content"]
    assert reply.message["content"] == '{"day": "Monday"}'


async def test_an_unconfigured_role_says_how_to_add_one_and_works_once_added(connect):
    connections = connect()
    models = outside(connections).models
    assert "models.yaml, or start Flowyard with OPENAI_API_KEY" in (await failure(ask(models))).message

    with ModelServer(["Hi"]) as server:
        connections.reconfigure(Config.model_validate(sections(server.url)))
        assert (await ask(models)).message["content"] == "Hi"


async def test_a_missing_variable_is_named(scripted):
    server, models = scripted(key="${FLOWYARD_TEST_UNSET}")

    assert "needs the environment variable FLOWYARD_TEST_UNSET" in (await failure(ask(models))).message
    assert server.requests == []


async def test_many_calls_wait_on_a_model_at_once(connect):
    everyone = threading.Barrier(120, timeout=60)
    with ModelServer(lambda _: str(everyone.wait())) as server:
        models = outside(connect(**sections(server.url))).models

        replies = await asyncio.gather(*(ask(models) for _ in range(120)))

    assert len({reply.message["content"] for reply in replies}) == 120


async def test_a_local_server_is_not_priced_as_the_vendor_whose_model_names_it_uses(connect):
    with ModelServer(["Hi"]) as server:
        providers = {"openai-compatible": {"config": {"baseUrl": server.url}}}
        roles = {"general": {"provider": "openai-compatible", "config": {"model": "gpt-4.1-mini"}}}

        assert (await ask(outside(connect(providers=providers, models=roles)).models)).usage["usd"] == 0


async def test_a_prompt_without_input_is_the_users_turn(scripted):
    server, models = scripted("Hi")

    await ask(models, [], prompt="Write a poem.")

    assert server.requests[0]["messages"] == [{"role": "user", "content": "Write a poem."}]


async def test_an_id_that_each_reply_repeats_is_made_unique_in_history(scripted):
    server, models = scripted(Call("ask_user", id="call_0"), Call("ask_user", id="call_0"), "Done")

    so_far = answered((await ask(models, tools=[ASK])).message)
    await ask(models, answered((await ask(models, so_far, tools=[ASK])).message, so_far), tools=[ASK])

    _, first, first_result, second, second_result = server.requests[2]["messages"]
    assert first["tool_calls"][0]["id"] == first_result["tool_call_id"] == "call_0"
    assert second["tool_calls"][0]["id"] == second_result["tool_call_id"] != "call_0"
