"""A server that takes a second to give one more than the number that it is sent, as JSON or as a model would."""

import asyncio
import json
from collections.abc import Iterator
from contextlib import contextmanager
from multiprocessing import get_context

from aiohttp import web

from tests.support.services import free_port, is_listening, wait_until

CALL_SECONDS = 1


async def _as_json(request: web.Request) -> web.Response:
    await asyncio.sleep(CALL_SECONDS)
    return web.json_response({"n": int(request.query["n"]) + 1})


async def _as_model(request: web.Request) -> web.Response:
    number = int((await request.json())["messages"][-1]["content"])
    await asyncio.sleep(CALL_SECONDS)
    chunks = [
        {"choices": [{"index": 0, "delta": {"role": "assistant", "content": str(number + 1)}}]},
        {"choices": [{"index": 0, "delta": {}, "finish_reason": "stop"}]},
        {"choices": [], "usage": {"prompt_tokens": 8, "completion_tokens": 1, "total_tokens": 9}},
    ]
    events = "".join(f"data: {data}\n\n" for data in [*map(json.dumps, chunks), "[DONE]"])
    return web.Response(text=events, content_type="text/event-stream")


def _serve(port: int) -> None:
    app = web.Application()
    app.add_routes([web.get("/", _as_json), web.post("/chat/completions", _as_model)])
    web.run_app(app, host="127.0.0.1", port=port, backlog=1024, access_log=None, print=None)


@contextmanager
def slow_server() -> Iterator[str]:
    process = get_context("spawn").Process(target=_serve, args=(port := free_port(),))
    process.start()
    try:
        wait_until(lambda: is_listening(port), "the slow server")
        yield f"http://127.0.0.1:{port}"
    finally:
        process.kill()
