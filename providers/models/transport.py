"""The HTTP client that a workspace's models share."""

from collections.abc import Sequence

import httpx2

from providers.http.addresses import Network
from providers.http.transport import TIMEOUT, endpoint_client, no_cookies

SILENCE_SECONDS = 600


def model_client(guard: Sequence[Network] | None) -> httpx2.AsyncClient:
    client = endpoint_client(guard, {"User-Agent": "Flowyard"})
    client.cookies = no_cookies()  # Providers share the client, and must not share a login.
    client.timeout = httpx2.Timeout(SILENCE_SECONDS, connect=TIMEOUT.connect)
    return client
