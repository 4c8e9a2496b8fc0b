"""daphne takes in a whole body before Django sees any of it, and Twisted would also parse it as a form."""

import json
import re
from typing import Any

from daphne import http_protocol
from django.conf import settings

from editor.files.services import MOST_FILE_BYTES
from editor.rest.problems import Refusal

MOST_UPLOAD_BYTES = MOST_FILE_BYTES + 2**20
"""With room for the rest of a form. The routes that take files give a more exact refusal."""
LINGER_SECONDS = 5
_TAKES_FILES = re.compile(rb"/(api/v1/(files|mail)|webhook/[^/?]+|(form|chat)/[^/?]+/files)(\?|$)")


class BoundedRequest(http_protocol.WebRequest):  # type: ignore[misc]
    _received = 0
    _is_refused = False

    def __init__(self, *args: Any) -> None:
        super().__init__(*args, parsePOSTFormSubmission=False)

    def gotLength(self, length: int | None) -> None:
        # The request itself is told its path only after the body.
        takes_files = _TAKES_FILES.match(self.channel._path)
        self._most = MOST_UPLOAD_BYTES if takes_files else settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        super().gotLength(length)
        self._keep_within_limit(length or 0)

    def handleContentChunk(self, data: bytes) -> None:
        self._received += len(data)
        if self._keep_within_limit(self._received):
            super().handleContentChunk(data)

    def process(self) -> Any:
        return self.channel.loseConnection() if self._is_refused else super().process()

    def _keep_within_limit(self, size: int) -> bool:
        if size > self._most and not self._is_refused:
            self._is_refused = True
            self._refuse()
        return not self._is_refused

    def _refuse(self) -> None:
        detail = f"A request's body may be at most {self._most // 2**20} MiB at this address."
        body = json.dumps(Refusal(413, "too-large", detail).as_json())
        head = f"Content-Type: application/problem+json\r\nContent-Length: {len(body)}\r\nConnection: close"
        self.channel.transport.write(f"HTTP/1.1 413 Content Too Large\r\n{head}\r\n\r\n{body}".encode())
        self.requestHeaders.removeHeader(b"Expect")  # Or Twisted would go on to ask for the body.
        # Closing with data unread resets the connection, and a client that is still sending would miss the reply.
        self.channel.callLater(LINGER_SECONDS, self.channel.transport.loseConnection)


def bound_bodies() -> None:
    """daphne has no setting for its request class."""
    http_protocol.WebRequest = BoundedRequest
