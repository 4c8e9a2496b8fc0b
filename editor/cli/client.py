"""The server's REST API, as commands call it."""

import os

import httpx2

from editor.cli.output import CommandError
from runtime.language.data import Json

DEFAULT_URL = "http://127.0.0.1:8000"


class Client:
    def __init__(self) -> None:
        self.url = os.environ.get("FLOWYARD_URL", "").strip().rstrip("/") or DEFAULT_URL
        token = os.environ.get("FLOWYARD_TOKEN", "").strip()
        if not token:
            raise CommandError("no-token", "Set FLOWYARD_TOKEN. On the server, `flowyard token create USER` makes one.")
        self._http = httpx2.Client(headers={"Authorization": f"Bearer {token}"}, timeout=60)

    def send(self, method: str, path: str, body: Json = None) -> Json:
        """A refusal is raised as a `CommandError` that holds the server's problem document."""
        try:
            response = self._http.request(method, f"{self.url}/api/v1{path}", json=body)
        except (httpx2.HTTPError, httpx2.InvalidURL) as error:
            detail = f"No answer from {self.url} ({error}). Start the server, or set FLOWYARD_URL to its address."
            raise CommandError("unreachable", detail) from error
        kind = response.headers.get("content-type", "").partition(";")[0]
        if kind == "application/problem+json":
            raise CommandError(**response.json())
        if kind != "application/json" or not response.is_success:
            detail = f"{self.url} answered {response.status_code}, not as Flowyard does. Check FLOWYARD_URL."
            raise CommandError("bad-answer", detail)
        return response.json()
