"""A response's JSON documents, whether it is an event stream, lines of JSON or one whole reply.

Content types are often wrong, and blank lines between events go missing, so this goes by each line alone.
"""

import json
from collections.abc import AsyncGenerator, AsyncIterator, Iterable
from contextlib import aclosing, suppress

import httpx2

from providers.models.refusals import NotAnApi, Refused, refusal_in
from runtime.language.data import Json, JsonObject

MOST_BYTES = 64 * 2**20
DONE = b"[DONE]"
OTHER_FIELDS = (b":", b"id:", b"retry:")


class Chunks:
    def __init__(self, response: httpx2.Response) -> None:
        self.said_done = False
        self._response = response
        self._documents = self._read()
        self._first: JsonObject = {}

    async def open(self) -> None:
        """Some servers answer 200 and then refuse in the first event."""
        self._first = await anext(self._documents, {})

    async def __aiter__(self) -> AsyncIterator[JsonObject]:
        yield self._first
        async for document in self._documents:
            yield document

    async def aclose(self) -> None:
        await self._documents.aclose()

    async def _read(self) -> AsyncGenerator[JsonObject]:
        unparsed: list[bytes] = []
        event = b""
        async with aclosing(self._lines()) as lines:
            async for line in lines:
                name, _, value = line.partition(b":")
                data = (value if name in (b"data", b"error") else line).strip()
                if name == b"event":
                    event = value.strip()
                elif data == DONE:
                    self.said_done = True
                elif data and not line.startswith(OTHER_FIELDS) and event != b"ping":
                    if b"error" in (name, event):
                        raise refusal_in(_parsed(data) or data.decode(errors="replace"))
                    if not unparsed and isinstance(document := _parsed(data), dict):
                        yield _accepted(document)
                    else:
                        unparsed.append(data)
                elif not line:
                    event = b""
                    if unparsed and isinstance(document := _parsed(b"".join(unparsed)), dict):
                        unparsed.clear()
                        yield _accepted(document)
        if unparsed:
            yield _accepted(self._whole(b"".join(unparsed)))

    def _whole(self, text: bytes) -> JsonObject:
        if isinstance(document := _parsed(text), dict):
            return document
        if text.startswith(b"{"):
            raise Refused(None, "the reply broke off in the middle of its JSON")
        raise NotAnApi

    async def _lines(self) -> AsyncGenerator[bytes]:
        """Split as bytes, because text would also split at the line separators that JSON strings may hold."""
        rest, size = bytearray(), 0
        try:
            async for piece in self._response.aiter_bytes():
                if (size := size + len(piece)) > MOST_BYTES:
                    raise Refused(413, f"the reply is longer than {MOST_BYTES // 2**20} MB")
                rest += piece
                if b"\n" not in piece:
                    continue
                *lines, rest = rest.split(b"\n")
                for line in lines:
                    yield bytes(line).strip().removeprefix(b"\xef\xbb\xbf")
        except httpx2.TransportError:
            if not self.said_done:
                raise
        yield bytes(rest).strip()


def joined(pieces: Iterable[str]) -> str:
    """A server written in JavaScript may split a character's two halves between chunks."""
    return "".join(pieces).encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _parsed(data: bytes) -> Json:
    with suppress(ValueError):
        return json.loads(data)


def _accepted(document: JsonObject) -> JsonObject:
    if document.get("error") or document.get("object") == "error":
        raise refusal_in(document)
    return document
