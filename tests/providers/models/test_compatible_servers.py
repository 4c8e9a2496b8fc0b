"""The ways in which servers bend Chat Completions."""

import json

import pytest

from tests.providers.helpers import failure
from tests.providers.models.asking import ASK, HELLO, SCHEMA, answered, ask, events
from tests.support.web_server import Page

DONE = "data: [DONE]\n\n"


def delta(finish=None, **fields):
    return {"choices": [{"index": 0, "delta": fields, "finish_reason": finish}]}


def says(*pieces):
    return events(*(delta(content=piece) for piece in pieces), delta("stop"), DONE)


def fragment(index=None, id=None, name=None, arguments=None):
    return {"index": index, "id": id, "function": {"name": name, "arguments": arguments}}


def calls(*fragments):
    return events(*(delta(tool_calls=[fragment(*each)]) for each in fragments), delta("stop"), DONE)


A, B = '{"n": 1}', '{"n": 2}'
ONE, TWO = [("f", {"n": 1})], [("f", {"n": 1}), ("f", {"n": 2})]
FRAGMENTS = {
    "interleaved": ([(0, "a", "f", '{"n"'), (1, "b", "f", '{"n"'), (0, None, None, ": 1}"), (1, "", "", ": 2}")], TWO),
    "every index is 0": ([(0, "a", "f", A), (0, "b", "f", '{"n"'), (0, None, None, ": 2}")], TWO),
    "no index": ([(None, "a", "f", '{"n"'), (None, None, None, ": 1}"), (None, "b", "f", B)], TWO),
    "no index or id": ([(None, None, "f", A), (None, None, "f", B)], TWO),
    "one index and one id": ([(0, "a", "f", A), (0, "a", "f", B)], TWO),
    "one id": ([(0, "a", "f", A), (1, "a", "f", ""), (1, "a", None, B)], TWO),
    "equal calls with ids of their own": ([(0, "a", "f", A), (0, "b", "f", A)], ONE * 2),
    "two tools without arguments": ([(0, None, "f", ""), (0, None, "ask_user", "")], [("f", {}), ("ask_user", {})]),
    "a new id for each fragment": ([(0, "a", "f", '{"n"'), (0, "b", None, ": 1}")], ONE),
    "a new id and the name in each fragment": ([(0, "a", "f", '{"n"'), (0, "b", "f", ": 1}")], ONE),
    "a new index for each fragment": ([(0, "a", "f", ""), (1, None, None, '{"n"'), (2, None, None, ": 1}")], ONE),
    "the name in each fragment": ([(0, "a", "f", '{"n"'), (0, "a", "f", ": 1}"), (0, "a", "f", "")], ONE),
    "the name in pieces": ([(0, "a", "ask", ""), (0, None, "_user", A)], [("ask_user", {"n": 1})]),
    "the id ahead of the name": ([(0, "a"), (0, None, "f", A), (1, "b"), (1, None, "f", B)], TWO),
    "all so far each time": ([(0, "a", "f", '{"'), (0, None, None, '{"n":'), (0, None, None, A)], ONE),
    "all again at the end": ([(0, "a", "f", '{"n"'), (0, None, None, ": 1}"), (0, "a", "f", A)], ONE),
    "two objects for one call": ([(0, "a", "f", A), (0, None, None, B)], [("f", A + B)]),
    "{} first": ([(0, "a", "f", "{}"), (0, None, None, '{"n"'), (0, None, None, ": 1}")], ONE),
    "{} last": ([(0, "a", "f", A), (0, None, None, "{}")], ONE),
    "a nested object that starts alike": (
        [(0, "a", "f", '{"n":'), (0, None, None, '{"n":'), (0, None, None, "1}}")],
        [("f", {"n": {"n": 1}})],
    ),
    "an object": ([(0, "a", "f", {"n": 1})], ONE),
    "null": ([(0, "a", "f", None)], [("f", {})]),
    "encoded twice": ([(0, "a", "f", json.dumps(A))], ONE),
    "fenced": ([(0, "a", "f", f"```json\n{A}\n```")], ONE),
    "a number for an id": ([(0, 7, "f", A)], ONE),
}


@pytest.mark.parametrize(("fragments", "wanted"), FRAGMENTS.values(), ids=FRAGMENTS)
async def test_calls_are_put_together(wire, fragments, wanted):
    _, models = wire(calls(*fragments))

    made = (await ask(models, tools=[ASK])).message["toolCalls"]

    assert [(call["name"], call["arguments"]) for call in made] == wanted
    assert len({call["id"] for call in made} - {""}) == len(wanted)


HI = delta(content="Hi")
WHOLE = {"choices": [{"message": {"role": "assistant", "content": "Hi", "tool_calls": None}}]}
FRAMINGS = {
    "no finish reason": events(HI, DONE),
    "no [DONE]": events(HI, delta("stop")),
    "an unknown finish reason": events(HI, delta("eos_token")),
    "empty finish reasons": events(delta("", content="Hi"), DONE),
    "nulls": events({"choices": None}, {"choices": [{"delta": None}]}, delta(content=None, tool_calls=None), HI, DONE),
    "a first chunk of filter results": events({"choices": [], "model": "", "prompt_filter_results": []}, HI, DONE),
    "comments and pings": events(": PROCESSING\n\n", "event: ping\ndata: 1\n\n", HI, "id: 4\nretry: 5\n\n", DONE),
    "CRLF, a BOM and no blank lines": Page(f"\ufeffdata:{json.dumps(HI)}\r\ndata:[DONE]".encode()),
    "one event over several lines": events('data: {"choices":\ndata: [{"delta": {"content": "Hi"}}]}\n\n', DONE),
    "lines of JSON": Page(f"{json.dumps(HI)}\n{json.dumps(delta('stop'))}\n".encode()),
    "not streamed": Page(WHOLE),
    "not streamed, and indented": Page(json.dumps(WHOLE | {"x": [{}]}, indent=2).encode()),
    "the whole message again at the end": events(HI, WHOLE, DONE),
    "content in parts": says([{"type": "thinking", "thinking": [{"text": "Hm"}]}], [{"type": "text", "text": "Hi"}]),
    "think tags": says("<th", "ink>Hm", "m</thi", "nk>\n", "\nHi"),
    "empty think tags": says("\n<think></think>\n\nHi"),
    "reasoning in two fields": events(delta(reasoning="Hm", reasoning_content="Hm"), delta(content="\n\n"), HI, DONE),
}


@pytest.mark.parametrize("page", FRAMINGS.values(), ids=FRAMINGS)
async def test_the_text_is_found(wire, page):
    _, models = wire(page)
    pieces = []

    reply = await ask(models, on_text=pieces.append)

    assert reply.message["content"] == "".join(pieces) == "Hi"
    assert reply.model == "tiny"


async def test_a_character_split_between_chunks_is_whole_again(wire):
    _, models = wire(says("\ud83d", "\ude00"))

    assert (await ask(models)).message["content"] == "\U0001f600"


async def test_reasoning_whose_opening_tag_was_in_the_prompt_is_no_part_of_the_reply(wire):
    _, models = wire(says("17 times 23.", "</think>", "\n391"))

    assert (await ask(models)).message["content"] == "391"


@pytest.mark.parametrize(
    "text", ["Use `</think>` to stop.", "Wrap it in <think>x</think>.", '{"a": "x</think>"}', "<b>", "<", "a\u2028b"]
)
async def test_text_that_only_looks_special_is_left_alone(wire, text):
    _, models = wire(events(f"data: {json.dumps(delta(content=text), ensure_ascii=False)}\n\n", DONE))

    assert (await ask(models)).message["content"] == text


@pytest.mark.parametrize(
    "text", ['```json\n{"day": "```"}\n```', 'Here it is:\n```JSON\r\n{"day": "```"}\r\n```\nEnjoy!', '{"day": "```"}']
)
async def test_json_is_taken_out_of_its_fence(wire, text):
    _, models = wire(says(text))

    assert json.loads((await ask(models, reply_schema=SCHEMA)).message["content"]) == {"day": "```"}


async def test_reasoning_details_go_back_whole(wire):
    text = {"type": "reasoning.text", "index": 0}
    pieces = [text | {"text": "I "}, text | {"text": "ask"}, text | {"signature": "sig"}]
    sealed = {"type": "reasoning.encrypted", "index": 1, "data": "xyz"}
    chunks = [delta(reasoning_details=[each]) for each in (*pieces, sealed)]
    server, models = wire(events(*chunks, delta(tool_calls=[fragment(0, "functions.f:0", "f", A)]), DONE), says("Ok"))

    await ask(models, answered((await ask(models)).message))

    sent = server.requests[1].json["messages"][1]
    assert sent["reasoning_details"] == [text | {"text": "I ask", "signature": "sig"}, sealed]
    assert sent["tool_calls"][0]["id"] == "functions.f:0"


COUNT = {"prompt_tokens": 10, "completion_tokens": 4}
USAGES = {
    "totals in every chunk": [HI | {"usage": COUNT | {"completion_tokens": 1}}, HI | {"usage": COUNT}],
    "zeros afterwards": [HI | {"usage": COUNT}, {"choices": [], "usage": dict.fromkeys(COUNT, 0)}],
    "in the choice": [{"choices": [{"delta": {"content": "Hi"}, "usage": COUNT}]}],
    "under x_groq": [HI | {"x_groq": {"usage": COUNT}}],
    "as text, with null details": [
        HI | {"usage": {"prompt_tokens": "10", "completion_tokens": 4.0, "prompt_tokens_details": None}}
    ],
    "reasoning only in the total": [HI | {"usage": {"prompt_tokens": 10, "completion_tokens": 1, "total_tokens": 14}}],
}


@pytest.mark.parametrize("chunks", USAGES.values(), ids=USAGES)
async def test_tokens_are_counted_once(wire, chunks):
    _, models = wire(events(*chunks, DONE))

    assert (await ask(models)).usage == {"inputTokens": 10, "outputTokens": 4, "usd": 0}


async def test_a_cost_that_the_server_reports_is_taken(wire):
    _, models = wire(events(HI | {"usage": COUNT | {"cost": 0.0125}}, DONE))

    assert (await ask(models)).usage["usd"] == 0.0125


async def test_missing_usage_is_estimated_so_that_budgets_hold(wire):
    _, models = wire(says("x" * 400), price={"input": 0, "output": 10})

    reply = await ask(models)

    assert (reply.usage["outputTokens"], reply.usage["usd"], reply.facts["estimated"]) == (100, 0.001, True)


FAILURES = {
    "an error event": (events(HI, {"error": {"message": "GPU fell over"}}, DONE), "GPU fell over"),
    "an error as text": (events(HI, {"error": "GPU fell over"}, DONE), "GPU fell over"),
    "an error field": (events(HI, 'error: {"code": 400, "message": "context size passed"}\n\n', DONE), "too long"),
    "a named error event": (events(HI, "event: error\ndata: GPU fell over\n\n", DONE), "GPU fell over"),
    "an error in the choice": (events({"choices": [{"error": {"code": 402, "message": "Pay"}}]}, DONE), "credit"),
    "an error object": (events({"object": "error", "message": "Slow down", "code": 429}), "limiting the rate"),
    "an error with 200": (Page({"error": {"message": "Who?", "code": 401}}), "API key"),
    "an upstream's error": (Page({"error": {"message": "No", "metadata": {"raw": "Too hot"}}}, 400), "No: Too hot"),
    "finish reason error": (events(HI, delta("error"), DONE), "ended with error"),
    "length, then stop": (events(HI, delta("length"), delta("stop"), DONE), "ran out of tokens"),
    "length without a delta": (events(HI, {"choices": [{"finish_reason": "MAX_TOKENS"}]}, DONE), "ran out of tokens"),
    "a refusal": (events(delta(refusal="I cannot"), DONE), "refused to reply: I cannot"),
    "no end": (events(HI), "ended before"),
    "half a chunk": (events(HI, 'data: {"choices": [{"del'), "broke off"),
    "a lost chunk": (events(HI, "data: {oops\n\n", HI, DONE), "broke off"),
    "nothing": (events(), "ended before"),
    "only [DONE]": (events(DONE), "ended before"),
    "thinking that never ends": (says("<think>Hmm"), "wrote no reply"),
    "a web page": (Page(b"<!doctype html>\n<p>Welcome</p>"), "no model API"),
    "another API": (Page({"status": "ok"}), "no model API"),
    "a redirect": (Page(status=308, headers={"Location": "/v2"}), "moved to /v2"),
}


@pytest.mark.parametrize(("page", "told"), FAILURES.values(), ids=FAILURES)
async def test_a_broken_reply_is_a_failure_and_says_why(wire, page, told):
    _, models = wire(page, retries=0)

    assert told in (await failure(ask(models))).message


def caller(body):
    return next(message for message in body["messages"] if "tool_calls" in message)


def roles(body):
    return [message["role"] for message in body["messages"]]


OBJECTIONS = {
    "Validation error at #/stream_options: Extra inputs are not permitted": lambda body: "stream_options" in body,
    "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.": lambda body: (
        body.get("max_completion_tokens") != 50 or "max_tokens" in body
    ),
    "Unsupported value: 'temperature' does not support 0 with this model.": lambda body: "temperature" in body,
    "Cannot use tools with stream": lambda body: body["stream"] or "stream_options" in body,
    "Tool call id was call_1 but must be a-z, A-Z, 0-9, with a length of 9.": lambda body: (
        not len(caller(body)["tool_calls"][0]["id"]) == len(body["messages"][3]["tool_call_id"]) == 9
    ),
    "The `reasoning_content` in the thinking mode must be passed back to the API.": lambda body: (
        "reasoning_content" not in caller(body)
    ),
    "Function call is missing a thought_signature": lambda body: "extra_content" not in caller(body)["tool_calls"][0],
    "messages: text content blocks must be non-empty": lambda body: caller(body)["content"] == "",
    "System message must be at the beginning.": lambda body: "system" in roles(body)[1:],
    "System role not supported": lambda body: "system" in roles(body),
    "Conversation roles must alternate user/assistant": lambda body: (
        roles(body) != ["user", "assistant", "tool", "user"]
    ),
}


@pytest.mark.parametrize("status", [400, 200])
@pytest.mark.parametrize("complaint", OBJECTIONS)
async def test_what_a_server_refuses_is_put_another_way_from_then_on(wire, complaint, status):
    refusal = Page({"error": {"message": complaint}}, status)
    server, models = wire(
        lambda sent: refusal if OBJECTIONS[complaint](sent.json) else Page(WHOLE),
        maxTokens=50,
        temperature=0,
        retries=0,
    )
    asked = {"role": "assistant", "content": "", "toolCalls": [{"id": "call_1", "name": "f", "arguments": {}}]}
    messages = [*answered(asked), {"role": "system", "content": "Hurry."}, *HELLO]

    assert (await ask(models, messages, prompt="Be brief.")).message["content"] == "Hi"
    before = len(server.requests)
    await ask(models, messages, prompt="Be brief.")

    assert (before > 1, len(server.requests)) == (True, before + 1)
    assert all(text in json.dumps(server.requests[-1].json) for text in ("Be brief.", "Hurry.", "Hello"))


async def test_a_server_that_refuses_its_own_reasoning_is_not_sent_it(wire):
    refusal = Page({"detail": [{"loc": ["body", "reasoning_content"], "msg": "Extra inputs are not permitted"}]}, 422)
    thought = events(delta(reasoning_content="Hm"), delta(tool_calls=[fragment(0, "a", "f", A)]), DONE)
    server, models = wire(thought, refusal, says("Ok"))

    await ask(models, answered((await ask(models)).message))

    assert ["reasoning_content" in sent.body.decode() for sent in server.requests] == [False, True, False]


async def test_a_schema_that_a_server_cannot_enforce_is_only_stated(wire):
    refusal = Page({"error": {"message": "This response_format type is unavailable now"}}, 400)
    server, models = wire(lambda sent: refusal if "response_format" in sent.json else says('{"day": "Monday"}'))

    for _ in range(2):
        assert (await ask(models, reply_schema=SCHEMA)).message["content"] == '{"day": "Monday"}'

    assert len(server.requests) == 3
