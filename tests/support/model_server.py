"""A scripted OpenAI-compatible server, for the real client to talk to.

    with ModelServer([call("ask_user", question="When?"), "Tomorrow, then."]) as server:
        ...  # point a provider's baseUrl at server.url
        assert server.requests[0]["messages"][-1]["content"] == "Book a meeting"

A reply is text, a dict (sent as JSON text), a `call(...)`, a list of calls, a `Reply` or an `HttpError`.
"""

import json
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count

CHUNK_CHARACTERS = 7


@dataclass
class Call:
    name: str
    arguments: object = field(default_factory=dict)
    """Text is sent as it is, and anything else as JSON."""
    id: str | None = None
    extra: dict = field(default_factory=dict)


def call(name, /, **arguments):
    return Call(name, arguments)


@dataclass
class Reply:
    text: str = ""
    calls: list = field(default_factory=list)
    reasoning: str = ""
    input_tokens: int = 10
    output_tokens: int = 5
    finish_reason: str | None = None
    hold: threading.Event | None = None
    """The stream stops after its first piece until this is set."""
    drop: bool = False
    """The connection closes before the reply is complete."""


@dataclass
class HttpError:
    status: int
    message: str = "scripted failure"
    headers: dict = field(default_factory=dict)


class ModelServer:
    """`script` is a list of replies, given in order, or a function from the request's body to a reply."""

    def __init__(self, script, models=("small", "large"), key=None):
        self.models, self.key = models, key
        self.requests = []
        self.headers = []
        self._script = script if callable(script) else _in_order(script)
        self._call_numbers = count(1)
        self._server = _Server(("127.0.0.1", 0), _Handler)
        self._server.owner = self
        self.url = f"http://127.0.0.1:{self._server.server_port}/v1"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def answer(self, body, headers):
        self.requests.append(body)
        self.headers.append(headers)
        match reply := self._script(body):
            case str():
                return Reply(reply)
            case dict():
                return Reply(json.dumps(reply))
            case Call():
                return Reply(calls=[reply])
            case list():
                return Reply(calls=reply)
        return reply

    def deltas(self, reply):
        yield from ({"reasoning_content": piece} for piece in _pieces(reply.reasoning))
        yield from ({"content": piece} for piece in _pieces(reply.text))
        for index, made in enumerate(reply.calls):
            call_id = f"call_{next(self._call_numbers)}" if made.id is None else made.id
            opening = {"id": call_id, "type": "function", "function": {"name": made.name, "arguments": ""}}
            yield {"tool_calls": [{"index": index, **opening, **made.extra}]}
            for piece in _pieces(made.arguments if isinstance(made.arguments, str) else json.dumps(made.arguments)):
                yield {"tool_calls": [{"index": index, "function": {"arguments": piece}}]}


def _in_order(replies):
    remaining = iter(replies)
    return lambda _body: next(remaining, HttpError(400, "the script has no more replies"))


def _pieces(text):
    return [text[start : start + CHUNK_CHARACTERS] for start in range(0, len(text), CHUNK_CHARACTERS)]


class _Server(ThreadingHTTPServer):
    request_queue_size = 1024


class _Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self):
        with suppress(ConnectionError):  # Tests kill and cancel clients in mid-reply.
            super().handle()

    def do_GET(self):
        if error := self.objection("/v1/models"):
            return self.refuse(error)
        self.send_json(200, {"object": "list", "data": [{"id": name} for name in self.server.owner.models]})

    def objection(self, path):
        key = self.server.owner.key
        if self.path != path:
            return HttpError(404, "no such path")
        return HttpError(401, "wrong key") if key and self.headers["Authorization"] != f"Bearer {key}" else None

    def do_POST(self):
        self.body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if error := self.objection("/v1/chat/completions"):
            return self.refuse(error)
        reply = self.server.owner.answer(self.body, self.headers)
        return self.refuse(reply) if isinstance(reply, HttpError) else self.stream(reply)

    def refuse(self, error):
        self.send_json(error.status, {"error": {"message": error.message}}, **error.headers)

    def send_json(self, status, body, **headers):
        content = json.dumps(body).encode()
        self.begin(status, {"Content-Type": "application/json", "Content-Length": len(content), **headers})
        self.wfile.write(content)

    def stream(self, reply):
        self.begin(200, {"Content-Type": "text/event-stream", "Transfer-Encoding": "chunked"})
        self.send_delta({"role": "assistant"})
        for delta in self.server.owner.deltas(reply):
            self.send_delta(delta)
            if reply.hold:
                reply.hold.wait()
        if reply.drop:
            self.close_connection = True
            return
        self.send_delta({}, reply.finish_reason or ("tool_calls" if reply.calls else "stop"))
        usage = {"prompt_tokens": reply.input_tokens, "completion_tokens": reply.output_tokens}
        self.send_event(choices=[], usage=usage | {"total_tokens": sum(usage.values())})
        self.send_chunks("data: [DONE]\n\n", "")

    def begin(self, status, headers):
        self.send_response(status)
        for name, value in headers.items():
            self.send_header(name, value)
        self.end_headers()

    def send_delta(self, delta, finish_reason=None):
        self.send_event(choices=[{"index": 0, "delta": delta, "finish_reason": finish_reason}])

    def send_event(self, **fields):
        event = {"id": "scripted", "object": "chat.completion.chunk", "created": 1, "model": self.body["model"]}
        self.send_chunks(f"data: {json.dumps(event | fields)}\n\n")

    def send_chunks(self, *texts):
        self.wfile.write(b"".join(b"%x\r\n%s\r\n" % (len(data), data) for data in map(str.encode, texts)))

    def log_message(self, *_):
        pass
