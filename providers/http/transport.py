"""The two kinds of HTTP client: one for configured endpoints, and one for addresses from workflows."""

import asyncio
import socket
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cache
from http.cookiejar import CookieJar, DefaultCookiePolicy
from ipaddress import ip_address

import httpcore2
import httpx2

from providers.http.addresses import Address, Network, is_permitted
from providers.http.diagnosis import NotPublic
from runtime.errors import CallError

# Servers commonly drop idle connections after five seconds, and a write sent just then would be in doubt.
KEEP_ALIVE_SECONDS = 3
IDLE_CONNECTIONS = 100
# How long an answer may take is the step's business.
TIMEOUT = httpx2.Timeout(None, connect=10)
NEVER_SENT = (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.UnsupportedProtocol, httpx2.LocalProtocolError)

_ssl_context = cache(httpx2.create_ssl_context)


def endpoint_client(guard: Sequence[Network] | None, headers: Mapping[str, str] | None = None) -> httpx2.AsyncClient:
    """`guard` holds the private ranges that it may reach. With None it reaches any, and follows the proxy variables."""
    if guard is not None:
        transport = _GuardedTransport(guard, lambda *_: NotPublic(NotPublic.ADVICE))
        return httpx2.AsyncClient(headers=headers, transport=transport, trust_env=False, timeout=TIMEOUT)
    limits = httpx2.Limits(
        max_connections=None, max_keepalive_connections=IDLE_CONNECTIONS, keepalive_expiry=KEEP_ALIVE_SECONDS
    )
    return httpx2.AsyncClient(headers=headers, limits=limits, timeout=TIMEOUT, verify=_ssl_context())


def merged_headers(*layers: Mapping[str, str]) -> httpx2.Headers:
    """A later layer replaces an earlier one's header, whatever its letter case."""
    headers = httpx2.Headers(encoding="utf-8")
    for layer in layers:
        headers.update(httpx2.Headers(layer, encoding="utf-8"))
    return headers


def guarded_client(allowed: Sequence[Network]) -> httpx2.AsyncClient:
    """Uses no proxy, which would resolve names out of the guard's sight."""
    return httpx2.AsyncClient(transport=_GuardedTransport(allowed, _refusal), trust_env=False, timeout=TIMEOUT)


def _refusal(host: str, address: Address) -> CallError:
    fix = "The operator can allow its range in FLOWYARD_ALLOWED_NETWORKS."
    return CallError("http", f"{host} is at {address}, which is not a public address. {fix}")


def no_cookies() -> CookieJar:
    return CookieJar(DefaultCookiePolicy(allowed_domains=()))


class _GuardedTransport(httpx2.AsyncHTTPTransport):
    def __init__(self, allowed: Sequence[Network], refusal: Callable[[str, Address], Exception]) -> None:
        # httpx2 has no parameter for the network backend, and this pool is all that its constructor makes.
        self._pool = httpcore2.AsyncConnectionPool(
            ssl_context=_ssl_context(),
            max_connections=None,
            max_keepalive_connections=IDLE_CONNECTIONS,
            keepalive_expiry=KEEP_ALIVE_SECONDS,
            network_backend=_GuardedBackend(allowed, refusal),
        )


class _GuardedBackend(httpcore2.AsyncNetworkBackend):
    """Resolves a name once and connects to an address that it checked, so a second answer changes nothing."""

    def __init__(self, allowed: Sequence[Network], refusal: Callable[[str, Address], Exception]) -> None:
        self._allowed = allowed
        self._refusal = refusal
        self._network = httpcore2.AnyIOBackend()

    async def connect_tcp(
        self,
        host: str,
        port: int,
        timeout: float | None = None,  # noqa: ASYNC109
        local_address: str | None = None,
        socket_options: Iterable[httpcore2.SOCKET_OPTION] | None = None,
    ) -> httpcore2.AsyncNetworkStream:
        *earlier, last = self._permitted(host, await resolve(host))
        for address in earlier:
            with suppress(httpcore2.ConnectError, httpcore2.ConnectTimeout):
                return await self._network.connect_tcp(str(address), port, timeout)
        return await self._network.connect_tcp(str(last), port, timeout)

    def _permitted(self, host: str, addresses: list[Address]) -> list[Address]:
        if permitted := [address for address in addresses if is_permitted(address, self._allowed)]:
            return permitted
        raise self._refusal(host, addresses[0])


async def resolve(host: str) -> list[Address]:
    with suppress(ValueError):
        return [ip_address(host)]
    try:
        found = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    except (OSError, UnicodeError) as error:
        raise httpcore2.ConnectError("the name was not found") from error
    return list(dict.fromkeys(ip_address(entry[4][0]) for entry in found))
