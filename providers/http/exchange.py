"""One request, with its redirects, through to a bounded answer."""

from collections.abc import Callable
from contextlib import aclosing, suppress
from dataclasses import dataclass

import httpx2
from pydantic_core import from_json

from providers.http.diagnosis import network_diagnosis
from providers.http.transport import NEVER_SENT
from runtime.errors import CallError
from runtime.ports import HttpResponse

MOST_REDIRECTS = 10
IN_DOUBT_STATUSES = (502, 504)
REPEATING_REDIRECTS = (307, 308)
UNREADABLE = (httpx2.RequestError, LookupError, UnicodeError)  # The last two come from a nonsensical charset.
# Any other header may be a credential.
CROSS_ORIGIN_HEADERS = {
    *("host", "accept", "accept-encoding", "accept-language", "user-agent"),
    *("content-type", "content-length", "idempotency-key"),
}


class Refused(CallError):
    """The server answered, with a status other than 2xx."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__("http", message, in_doubt=status in IN_DOUBT_STATUSES)
        self.status = status


@dataclass(frozen=True, slots=True)
class Answer:
    status: int
    headers: dict[str, str]
    text: str

    @property
    def media_type(self) -> str:
        return self.headers.get("content-type", "").partition(";")[0].strip().lower()

    def as_json(self) -> HttpResponse:
        body = self.text or None
        if self.media_type.endswith(("/json", "+json")):
            with suppress(ValueError):
                body = from_json(self.text, allow_inf_nan=False)
        return {"status": self.status, "headers": self.headers, "body": body}


@dataclass(slots=True)
class Exchange:
    client: httpx2.AsyncClient
    covers: Callable[[str], bool]
    """Whether the workflow may reach a URL."""
    grant: str
    """The permission that `covers` stands for, to name in a refusal."""
    most_bytes: int
    acted_on: bool = False
    """The server accepted the request, so whatever goes wrong afterwards leaves it in doubt."""

    @classmethod
    async def within_origin(cls, client: httpx2.AsyncClient, request: httpx2.Request, most_bytes: int) -> Answer:
        """For a configured endpoint, whose redirects may not lead to another."""

        def covers(url: str) -> bool:
            if (origin := httpx2.URL(url).origin) != request.url.origin:
                fix = "If that is where it has moved, configure that address."
                raise CallError("http", f"{_shown(request)} was redirected to another server, {origin}. {fix}")
            return True

        return await cls(client, covers, "", most_bytes).run(request)

    async def run(self, request: httpx2.Request) -> Answer:
        try:
            return await self._follow(request)
        except CallError as error:
            error.in_doubt |= self.acted_on
            raise

    async def _follow(self, request: httpx2.Request) -> Answer:
        for _ in range(MOST_REDIRECTS + 1):
            if not self.covers(str(request.url)):
                fix = "Use a full http:// or https:// URL that is listed there."
                raise CallError("http", f"{_shown(request)} is not covered by the workflow's {self.grant}. {fix}")
            outcome = await self._hop(request)
            if isinstance(outcome, Answer):
                return outcome
            request = outcome
        raise CallError("http", f"Gave up after {MOST_REDIRECTS} redirects, at {_shown(request)}.")

    async def _hop(self, request: httpx2.Request) -> Answer | httpx2.Request:
        try:
            async with aclosing(await self.client.send(request, stream=True)) as response:
                self.acted_on |= response.status_code < 400 and response.status_code not in REPEATING_REDIRECTS
                if response.next_request:
                    return _without_credentials(response.next_request, came_from=request.url)
                return await self._answer(response)
        except NEVER_SENT as error:
            cause = network_diagnosis(error) or _cause(error)
            raise CallError("http", f"Could not connect for {_shown(request)}: {cause}") from None
        except UNREADABLE as error:
            message = f"{_shown(request)} was sent, but no readable answer came: {_cause(error)}"
            raise CallError("http", message, in_doubt=True) from None

    async def _answer(self, response: httpx2.Response) -> Answer:
        if not response.is_success:
            raise await self._refusal(response)
        if (text := await self._text(response)) is None:
            raise CallError("http", f"The answer to {_shown(response.request)} is over {self.most_bytes:,} bytes.")
        return Answer(response.status_code, dict(response.headers), text)

    async def _refusal(self, response: httpx2.Response) -> CallError:
        text = None
        with suppress(*UNREADABLE):  # The status alone settles what happened.
            text = await self._text(response)
        message = f"{_shown(response.request)} answered {response.status_code} {response.reason_phrase}. {text or ''}"
        return Refused(response.status_code, message.strip())

    async def _text(self, response: httpx2.Response) -> str | None:
        """None if it is too large once decompressed."""
        content = bytearray()
        async for chunk in response.aiter_bytes():
            content += chunk
            if len(content) > self.most_bytes:
                return None
        return content.decode(response.encoding or "utf-8", errors="replace").removeprefix("\ufeff")


def _without_credentials(request: httpx2.Request, came_from: httpx2.URL) -> httpx2.Request:
    if request.url.origin != came_from.origin:
        for name in set(request.headers) - CROSS_ORIGIN_HEADERS:
            del request.headers[name]
    return request


def _shown(request: httpx2.Request) -> str:
    """Leaves out the parts of a URL where people put keys."""
    return f"{request.method} {request.url.copy_with(userinfo=b'', query=None, fragment=None)}"


def _cause(error: Exception) -> str:
    return str(error) or type(error).__name__
