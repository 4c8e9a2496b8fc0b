"""A loopback HTTP server whose answers come from a function."""

import json
import socket
import threading
from contextlib import suppress
from dataclasses import dataclass, field
from email.message import Message
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

HANG_UP = object()


@dataclass
class Received:
    method: str
    path: str
    headers: Message
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)


@dataclass
class Page:
    body: object = b""
    """Bytes are sent as they are, and anything else as JSON."""
    status: int = 200
    headers: dict = field(default_factory=dict)


def redirect(location, status=302):
    return Page(status=status, headers={"Location": location})


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class WebServer(ThreadingHTTPServer):
    """`answer` takes a `Received`, and gives a `Page` or `HANG_UP`."""

    request_queue_size = 1024

    def __init__(self, answer, host="127.0.0.1", port=0):
        super().__init__((host, port), _Handler)
        self.answer = answer
        self.requests = []
        self.host = f"{host}:{self.server_port}"
        self.url = f"http://{self.host}"

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=(0.01,), daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()


class _Handler(BaseHTTPRequestHandler):
    def respond(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.server.requests.append(received := Received(self.command, self.path, self.headers, body))
        if (page := self.server.answer(received)) is not HANG_UP:
            with suppress(ConnectionError):
                self.send(page)

    def send(self, page):
        is_raw = isinstance(page.body, bytes)
        content = page.body if is_raw else json.dumps(page.body).encode()
        headers = {"Content-Type": "text/plain" if is_raw else "application/json", "Content-Length": len(content)}
        self.send_response(page.status)
        for name, value in (headers | page.headers).items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(content)

    do_GET = do_POST = do_PUT = do_DELETE = respond

    def log_message(self, *_):
        pass
