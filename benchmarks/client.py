"""The one HTTP client of the benchmarks, chosen because it takes little of the CPU that it shares."""

from typing import Any

import aiohttp


def new_client(**options: Any) -> aiohttp.ClientSession:
    return aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0), timeout=aiohttp.ClientTimeout(), **options)


async def call(http: aiohttp.ClientSession, url: str, body: object = None) -> Any:
    async with http.request("GET" if body is None else "POST", url, json=body) as response:
        assert response.ok, f"{url}: {await response.text()}"
        return await response.json()
