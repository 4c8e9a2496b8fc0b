"""The one way out for addresses that come from a workflow."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from providers.current import Current
from providers.lazy import preload
from runtime.errors import CallError
from runtime.language.hosts import is_granted
from runtime.ports import HttpRequest, HttpResponse

if TYPE_CHECKING:
    import httpx2

    from providers.http.exchange import Answer

MOST_RESPONSE_BYTES = 10_000_000


class GuardedHttp:
    def __init__(self, current: Current) -> None:
        self._current = current
        self._clients: dict[bool, httpx2.AsyncClient] = {}

    async def send(self, request: HttpRequest) -> HttpResponse:
        covers = partial(is_granted, hosts=request.hosts)
        try:
            answer = await self.fetch(request, covers, "permissions.hosts", MOST_RESPONSE_BYTES)
        except CallError as error:
            if request.auth and getattr(error, "status", None) in (401, 403):
                self._current.report("credentials", request.auth, error)
            raise self._current.redactor.error(error) from None
        if request.auth:
            self._current.report("credentials", request.auth)
        response: HttpResponse = self._current.redactor.value(answer.as_json())
        return response

    async def fetch(self, request: HttpRequest, covers: Callable[[str], bool], grant: str, most_bytes: int) -> "Answer":
        """Goes only to URLs that `covers` accepts. The caller redacts."""
        await preload("providers.http.exchange")
        from providers.http.building import build
        from providers.http.exchange import Exchange

        client = self.client(is_operators=False)
        return await Exchange(client, covers, grant, most_bytes).run(build(client, request, self._current.config))

    def client(self, *, is_operators: bool) -> "httpx2.AsyncClient":
        """An address that the operator configured may be private. All runs share these, so neither keeps cookies."""
        from providers.http.transport import endpoint_client, guarded_client, no_cookies

        if is_operators not in self._clients:
            client = endpoint_client(None) if is_operators else guarded_client(self._current.allowed)
            self._clients[is_operators] = client
            client.cookies = no_cookies()
            client.headers["User-Agent"] = "Flowyard"
        return self._clients[is_operators]

    async def aclose(self) -> None:
        for client in self._clients.values():
            await client.aclose()
