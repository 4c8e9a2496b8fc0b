"""The HTTP client that a workspace's models share."""

import httpx2

from providers.http.transport import TIMEOUT, no_cookies, operator_client

SILENCE_SECONDS = 600


def model_client() -> httpx2.AsyncClient:
    client = operator_client({"User-Agent": "Flowyard"})
    client.cookies = no_cookies()  # Providers share the client, and must not share a login.
    client.timeout = httpx2.Timeout(SILENCE_SECONDS, connect=TIMEOUT.connect)
    return client
