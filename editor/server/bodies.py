"""daphne takes in a whole body before Django sees any of it, and Twisted would also parse it as a form."""

import json
from typing import Any

from daphne import http_protocol

from editor.problems import Refusal

MOST_BODY_BYTES = 32 * 2**20
"""Above every limit of a single route, each of which gives a more exact refusal."""


class BoundedRequest(http_protocol.WebRequest):  # type: ignore[misc]
    _received = 0
    _is_refused = False

    def __init__(self, *args: Any) -> None:
        super().__init__(*args, parsePOSTFormSubmission=False)

    def gotLength(self, length: int | None) -> None:
        super().gotLength(length)
        self._keep_within_limit(length or 0)

    def handleContentChunk(self, data: bytes) -> None:
        self._received += len(data)
        if self._keep_within_limit(self._received):
            super().handleContentChunk(data)

    def process(self) -> Any:
        return None if self._is_refused else super().process()

    def _keep_within_limit(self, size: int) -> bool:
        if size > MOST_BODY_BYTES and not self._is_refused:
            self._is_refused = True
            detail = f"No request's body may be over {MOST_BODY_BYTES // 2**20} MiB."
            body = json.dumps(Refusal(413, "too-large", detail).as_json())
            head = f"Content-Type: application/problem+json\r\nContent-Length: {len(body)}\r\nConnection: close"
            self.channel.transport.write(f"HTTP/1.1 413 Content Too Large\r\n{head}\r\n\r\n{body}".encode())
            self.channel.loseConnection()
        return not self._is_refused


def bound_bodies() -> None:
    """daphne has no setting for its request class."""
    http_protocol.WebRequest = BoundedRequest
