"""One reply in each provider's documented stream format: reasoning, "Hello there", and perhaps two calls."""

from tests.providers.models.asking import events

SIGNATURE = "c2lnbmVk"
QUESTIONS = ('{"question": "When?"}', '{"question": "Who?"}')


def anthropic(*, calls=False, stop=None, model="claude-sonnet-5-5"):
    def block(index, start, *deltas):
        yield {"type": "content_block_start", "index": index, "content_block": start}
        yield from ({"type": "content_block_delta", "index": index, "delta": delta} for delta in deltas)
        yield {"type": "content_block_stop", "index": index}

    opening = {"id": "msg_1", "type": "message", "role": "assistant", "model": model, "content": []}
    stream = [
        {"type": "message_start", "message": opening | {"usage": {"input_tokens": 1000, "output_tokens": 1}}},
        {"type": "ping"},
        *block(
            0,
            {"type": "thinking", "thinking": "", "signature": ""},
            {"type": "thinking_delta", "thinking": "Pondering"},
            {"type": "signature_delta", "signature": SIGNATURE},
        ),
        *block(
            1, {"type": "text", "text": ""}, *({"type": "text_delta", "text": text} for text in ("Hello", " there"))
        ),
    ]
    for number, arguments in enumerate(QUESTIONS if calls else ()):
        pieces = ({"type": "input_json_delta", "partial_json": piece} for piece in (arguments[:5], arguments[5:]))
        stream += block(
            2 + number, {"type": "tool_use", "id": f"toolu_{number}", "name": "ask_user", "input": {}}, *pieces
        )
    reason = {"cut": "max_tokens", None: "tool_use" if calls else "end_turn"}.get(stop)
    ending = [
        {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": {"output_tokens": 100}},
        {"type": "message_stop"},
    ]
    return events(*stream, *(ending if reason else ()), named=True)


def google(*, calls=False, stop=None, model="gemini-3.5-flash-lite"):
    def chunk(*parts, **more):
        return {"candidates": [{"content": {"role": "model", "parts": list(parts)}, **more}], "modelVersion": model}

    made = [{"functionCall": {"name": "ask_user", "args": {"question": question}}} for question in ("When?", "Who?")]
    made[0]["thoughtSignature"] = SIGNATURE
    usage = {"promptTokenCount": 1000, "candidatesTokenCount": 60, "thoughtsTokenCount": 40, "totalTokenCount": 1100}
    reason = {"cut": "MAX_TOKENS", None: "STOP"}.get(stop)
    last = chunk(*(made if calls else [{"text": ""}]), finishReason=reason) | {"usageMetadata": usage}
    texts = [chunk({"text": "Pondering", "thought": True}), chunk({"text": "Hello"}), chunk({"text": " there"})]
    return events(*texts, *([last] if reason else ()))


def responses(*, calls=False, stop=None, model="gpt-6.1-terra"):
    def item(index, begun, done, *between):
        yield {"type": "response.output_item.added", "output_index": index, "item": begun}
        yield from ({"output_index": index, "item_id": begun["id"], **event} for event in between)
        yield {"type": "response.output_item.done", "output_index": index, "item": begun | done}

    said = {"type": "output_text", "text": "Hello there", "annotations": []}
    stream = [
        *item(0, {"type": "reasoning", "id": "rs_1", "summary": []}, {"encrypted_content": SIGNATURE}),
        *item(
            1,
            {"type": "message", "id": "msg_1", "role": "assistant", "status": "in_progress", "content": []},
            {"status": "completed", "content": [said]},
            {"type": "response.content_part.added", "content_index": 0, "part": said | {"text": ""}},
            *(
                {"type": "response.output_text.delta", "content_index": 0, "delta": text}
                for text in ("Hello", " there")
            ),
            {"type": "response.output_text.done", "content_index": 0, "text": "Hello there"},
        ),
    ]
    for number, arguments in enumerate(QUESTIONS if calls else ()):
        call = {"type": "function_call", "id": f"fc_{number}", "call_id": f"call_{number}", "name": "ask_user"}
        pieces = (
            {"type": "response.function_call_arguments.delta", "delta": p} for p in (arguments[:5], arguments[5:])
        )
        stream += item(2 + number, call | {"arguments": ""}, {"arguments": arguments, "status": "completed"}, *pieces)
    response = {"id": "resp_1", "object": "response", "created_at": 1, "model": model, "output": []}
    usage = {"input_tokens": 1000, "output_tokens": 100, "total_tokens": 1100}
    usage |= {"input_tokens_details": {"cached_tokens": 0}, "output_tokens_details": {"reasoning_tokens": 40}}
    status = {"cut": "incomplete", None: "completed"}.get(stop)
    output = [event["item"] for event in stream if event["type"] == "response.output_item.done"]
    ended = response | {"status": status, "usage": usage, "output": output}
    ended["incomplete_details"] = {"reason": "max_output_tokens"} if stop else None
    stream.insert(0, {"type": "response.created", "response": response | {"status": "in_progress"}})
    stream += [{"type": f"response.{status}", "response": ended}] if status else []
    return events(*(event | {"sequence_number": number} for number, event in enumerate(stream)), named=True)


def chat(*, calls=False, stop=None, model="gpt-4.1-mini"):
    def chunk(finish=None, **delta):
        return {"model": model, "choices": [{"index": 0, "delta": delta, "finish_reason": finish}]}

    stream = [
        chunk(role="assistant"),
        chunk(reasoning_content=SIGNATURE),
        chunk(content="Hello"),
        chunk(content=" there"),
    ]
    for number, arguments in enumerate(QUESTIONS if calls else ()):
        function = {"name": "ask_user", "arguments": arguments}
        stream.append(chunk(tool_calls=[{"index": number, "id": f"functions.ask_user:{number}", "function": function}]))
    reason = {"cut": "length", None: "tool_calls" if calls else "stop"}.get(stop)
    usage = {"choices": [], "usage": {"prompt_tokens": 1000, "completion_tokens": 100, "total_tokens": 1100}}
    return events(*stream, *([chunk(reason), usage, "data: [DONE]\n\n"] if reason else ()))
