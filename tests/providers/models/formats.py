"""One reply in each provider's documented stream format: reasoning, "Hello there", and perhaps two calls."""

from tests.providers.models.asking import events

SIGNATURE = "c2lnbmVk"
QUESTIONS = ('{"question": "When?"}', '{"question": "Who?"}')


def halves(text):
    return text[:5], text[5:]


def anthropic(*, calls=False, stop=None, model="claude-sonnet-5-5"):
    def block(index, start, *deltas):
        yield {"type": "content_block_start", "index": index, "content_block": start}
        yield from ({"type": "content_block_delta", "index": index, "delta": delta} for delta in deltas)
        yield {"type": "content_block_stop", "index": index}

    opening = {"id": "msg_1", "type": "message", "role": "assistant", "model": model, "content": []}
    opening |= {"stop_reason": None, "stop_sequence": None}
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
        pieces = ({"type": "input_json_delta", "partial_json": piece} for piece in ("", *halves(arguments)))
        stream += block(
            2 + number, {"type": "tool_use", "id": f"toolu_{number}", "name": "ask_user", "input": {}}, *pieces
        )
    reason = {"cut": "max_tokens", "filtered": "refusal", None: "tool_use" if calls else "end_turn"}.get(stop, stop)
    ending = [
        {
            "type": "message_delta",
            "delta": {"stop_reason": reason, "stop_sequence": None},
            "usage": {"output_tokens": 100},
        },
        {"type": "message_stop"},
    ]
    failing = [{"type": "error", "error": {"type": "overloaded_error", "message": "Overloaded"}}]
    return events(*stream, *{"never": [], "failed": failing}.get(stop, ending), named=True)


def google(*, calls=False, stop=None, model="gemini-3.5-flash-lite"):
    def chunk(*parts, **more):
        candidate = {"content": {"role": "model", "parts": list(parts)}, "index": 0, **more}
        so_far = {"promptTokenCount": 1000, "totalTokenCount": 1000}
        return {"candidates": [candidate], "usageMetadata": so_far, "modelVersion": model, "responseId": "r1"}

    made = [{"functionCall": {"name": "ask_user", "args": {"question": question}}} for question in ("When?", "Who?")]
    made[0]["thoughtSignature"] = SIGNATURE
    usage = {"promptTokenCount": 1000, "candidatesTokenCount": 60, "thoughtsTokenCount": 40, "totalTokenCount": 1100}
    reason = {"cut": "MAX_TOKENS", "filtered": "SAFETY", None: "STOP"}.get(stop)
    last = chunk(*(made if calls else [{"text": "", "thoughtSignature": SIGNATURE}]), finishReason=reason) | {
        "usageMetadata": usage
    }
    texts = [chunk({"text": "Pondering", "thought": True}), chunk({"text": "Hello"}), chunk({"text": " there"})]
    failing = [{"error": {"code": 503, "message": "Overloaded", "status": "UNAVAILABLE"}}]
    return events(*texts, *{"never": [], "failed": failing}.get(stop, [last]))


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
                {"type": "response.output_text.delta", "content_index": 0, "delta": text, "logprobs": []}
                for text in ("Hello", " there")
            ),
            {"type": "response.output_text.done", "content_index": 0, "text": "Hello there", "logprobs": []},
            {"type": "response.content_part.done", "content_index": 0, "part": said},
        ),
    ]
    for number, arguments in enumerate(QUESTIONS if calls else ()):
        call = {"type": "function_call", "id": f"fc_{number}", "call_id": f"call_{number}", "name": "ask_user"}
        pieces = [{"type": "response.function_call_arguments.delta", "delta": piece} for piece in halves(arguments)]
        pieces.append({"type": "response.function_call_arguments.done", "arguments": arguments})
        stream += item(2 + number, call | {"arguments": ""}, {"arguments": arguments, "status": "completed"}, *pieces)
    response = {"id": "resp_1", "object": "response", "created_at": 1, "model": model, "output": []}
    response |= {"parallel_tool_calls": True, "tool_choice": "auto", "tools": []}
    usage = {"input_tokens": 1000, "output_tokens": 100, "total_tokens": 1100}
    usage["input_tokens_details"] = {"cached_tokens": 0, "cache_write_tokens": 0}
    usage["output_tokens_details"] = {"reasoning_tokens": 40}
    status = {"cut": "incomplete", "filtered": "incomplete", "failed": "failed", None: "completed"}.get(stop)
    output = [event["item"] for event in stream if event["type"] == "response.output_item.done"]
    ended = response | {"status": status, "usage": usage, "output": output}
    reason = {"cut": "max_output_tokens", "filtered": "content_filter"}.get(stop)
    ended["incomplete_details"] = reason and {"reason": reason}
    ended["error"] = {"code": "server_error", "message": "Overloaded"} if stop == "failed" else None
    stream.insert(0, {"type": "response.created", "response": response | {"status": "in_progress"}})
    stream += [{"type": f"response.{status}", "response": ended}] if status else []
    return events(*(event | {"sequence_number": number} for number, event in enumerate(stream)), named=True)


def chat(*, calls=False, stop=None, model="gpt-4.1-mini"):
    """As Azure sends it: its content filter adds chunks that have no model, and no choice or no delta."""
    frame = {"id": "chatcmpl-1", "object": "chat.completion.chunk", "created": 1, "model": model}
    aside, passed = (
        {"id": "", "object": "", "created": 0, "model": ""},
        {"hate": {"filtered": False, "severity": "safe"}},
    )

    def chunk(finish=None, **delta):
        return frame | {"choices": [{"index": 0, "delta": delta, "finish_reason": finish}]}

    stream = [
        aside | {"choices": [], "prompt_filter_results": [{"prompt_index": 0, "content_filter_results": passed}]},
        chunk(role="assistant"),
        chunk(reasoning_content=SIGNATURE),
        chunk(content="Hello"),
        chunk(content=" there"),
    ]
    for number, arguments in enumerate(QUESTIONS if calls else ()):
        function = {"name": "ask_user", "arguments": arguments}
        stream.append(chunk(tool_calls=[{"index": number, "id": f"functions.ask_user:{number}", "function": function}]))
    reason = {"cut": "length", "filtered": "content_filter", None: "tool_calls" if calls else "stop"}.get(stop)
    checked = aside | {"choices": [{"index": 0, "finish_reason": None, "content_filter_results": passed}]}
    usage = frame | {"choices": [], "usage": {"prompt_tokens": 1000, "completion_tokens": 100, "total_tokens": 1100}}
    failing = [{"error": {"type": "server_error", "code": None, "message": "Overloaded"}}]
    ending = [chunk(reason), checked, usage, "data: [DONE]\n\n"]
    return events(*stream, *{"never": [], "failed": failing}.get(stop, ending))
