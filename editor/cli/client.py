"""The server's REST API, as commands call it."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

from editor.cli.output import CommandError
from runtime.language.data import Json, JsonObject

if TYPE_CHECKING:
    import httpx2

DEFAULT_URL = "http://127.0.0.1:8000"


def path_of(*segments: object) -> str:
    return "".join(f"/{quote(str(segment), safe='')}" for segment in segments)


class Client:
    """A refusal is raised as a `CommandError` that holds the server's problem document."""

    def __init__(self) -> None:
        import httpx2

        self.url = os.environ.get("FLOWYARD_URL", "").strip().rstrip("/") or DEFAULT_URL
        token = os.environ.get("FLOWYARD_TOKEN", "").strip()
        if not token:
            raise CommandError("no-token", "Set FLOWYARD_TOKEN. On the server, `flowyard token create USER` makes one.")
        headers, timeout = {"Authorization": f"Bearer {token}"}, httpx2.Timeout(10, read=660)
        self.options: dict[str, Any] = {"headers": headers, "timeout": timeout}
        self._http = httpx2.Client(**self.options)

    def send(
        self, method: str, path: str, body: Json = None, *, headers: dict[str, str] | None = None, **query: Json
    ) -> Json:
        with self._reply(method, path, "application/json", body, headers, query) as response:
            return json.loads(response.read() or "null")

    def text(self, path: str, kind: str) -> str:
        with self._reply("GET", path, kind) as response:
            return response.read().decode()

    def pages(self, path: str, *, method: str = "GET", **query: Json) -> Iterator[JsonObject]:
        """Every item of a list, fetched as needed."""
        page = self.send(method, path, **query)
        yield from page["items"]
        while page["next"]:
            page = self.send(method, path, **query, cursor=page["next"])
            yield from page["items"]

    def events(self, path: str, **query: Json) -> Iterator[tuple[str, Json]]:
        """Server-sent events, each with its name."""
        from httpx2 import EventSource

        with self._reply("GET", path, "text/event-stream", query=query) as response:
            for event in EventSource(response, max_event_size=None):
                yield event.event, event.json()

    @contextmanager
    def _reply(
        self,
        method: str,
        path: str,
        kind: str,
        body: Json = None,
        headers: dict[str, str] | None = None,
        query: JsonObject | None = None,
    ) -> Iterator["httpx2.Response"]:
        import httpx2

        params = {name: value for name, value in (query or {}).items() if value is not None} or None
        url, headers = f"{self.url}/api/v1{path}", {"Accept": kind, **(headers or {})}
        try:
            with self._http.stream(method, url, json=body, headers=headers, params=params) as response:
                yield self._accepted(response, kind)
        except (httpx2.HTTPError, httpx2.InvalidURL) as error:
            detail = f"No answer from {self.url} ({error}). Start the server, or set FLOWYARD_URL to its address."
            raise CommandError("unreachable", detail) from error

    def _accepted(self, response: "httpx2.Response", wanted: str) -> "httpx2.Response":
        kind = response.headers.get("content-type", "").partition(";")[0]
        if kind == "application/problem+json":
            raise CommandError(**json.loads(response.read()))
        if not response.is_success or (kind != wanted and response.status_code != 204):
            detail = f"{self.url} answered {response.status_code}, not as Flowyard does. Check FLOWYARD_URL."
            raise CommandError("bad-answer", detail)
        return response
