"""The one way out for addresses that come from a workflow."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING

from providers.current import Current
from providers.http.addresses import Network
from providers.lazy import preload
from runtime.errors import CallError
from runtime.language.hosts import is_granted
from runtime.ports import HttpRequest, HttpResponse

if TYPE_CHECKING:
    import httpx2

    from providers.http.exchange import Answer

MOST_RESPONSE_BYTES = 10_000_000


class GuardedHttp:
    def __init__(self, current: Current, allowed: Sequence[Network]) -> None:
        self._current = current
        self._allowed = allowed
        self._client: httpx2.AsyncClient | None = None

    async def send(self, request: HttpRequest) -> HttpResponse:
        covers = partial(is_granted, hosts=request.hosts)
        try:
            answer = await self.fetch(request, covers, "permissions.hosts", MOST_RESPONSE_BYTES)
        except CallError as error:
            raise self._current.redactor.error(error) from None
        response: HttpResponse = self._current.redactor.value(answer.as_json())
        return response

    async def fetch(self, request: HttpRequest, covers: Callable[[str], bool], grant: str, most_bytes: int) -> "Answer":
        """Goes only to URLs that `covers` accepts. The caller redacts."""
        await preload("providers.http.exchange")
        from providers.http.building import build
        from providers.http.exchange import Exchange
        from providers.http.transport import guarded_client

        self._client = self._client or guarded_client(self._allowed)
        exchange = Exchange(self._client, covers, grant, most_bytes)
        return await exchange.run(build(self._client, request, self._current.config))

    async def aclose(self) -> None:
        if self._client:
            await self._client.aclose()
