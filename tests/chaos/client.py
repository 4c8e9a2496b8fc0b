"""A careful caller of the API: it repeats a call, at any web process, until it gets a definite answer."""

import asyncio
import json
from contextlib import suppress
from dataclasses import dataclass

import httpx2
from websockets.asyncio.client import connect
from websockets.exceptions import WebSocketException

from runtime.engine.state import ENDINGS

PAUSE_SECONDS = 0.5


@dataclass(frozen=True)
class Reply:
    status: int
    body: dict
    was_repeated: bool
    """An earlier try, whose answer never came, may have taken effect."""


class Client:
    def __init__(self, ports, authorization, random, tally):
        self._ports, self._random, self._tally = ports, random, tally
        self._headers = {"Authorization": authorization}
        self._http = httpx2.AsyncClient(headers=self._headers, timeout=30, trust_env=False, verify=False)

    def _host(self):
        return f"127.0.0.1:{self._random.choice(self._ports)}"

    async def call(self, method, path, body=None, *, headers=None, **query):
        was_repeated = False
        while True:
            with suppress(httpx2.TransportError):
                url = f"http://{self._host()}/api/v1{path}"
                response = await self._http.request(method, url, json=body, headers=headers, params=query)
                if response.status_code < 500 and response.status_code != 429:
                    return Reply(response.status_code, json.loads(response.content or "{}"), was_repeated)
                self._tally[f"answers with status {response.status_code}"] += 1
            was_repeated = True
            await asyncio.sleep(PAUSE_SECONDS * self._random.uniform(0.5, 1.5))

    async def get(self, path, **query):
        reply = await self.call("GET", path, **query)
        assert reply.status == 200, f"GET {path} gave {reply.body}"
        return reply.body

    async def every(self, path, **query):
        page = await self.get(path, **query)
        items = page["items"]
        while page["next"]:
            page = await self.get(path, cursor=page["next"], **query)
            items += page["items"]
        return items

    async def watch(self, run_id, trace):
        """Like the browser it asks for what follows its last event, but it mends no gap and drops no repeat."""
        while True:
            url = f"ws://{self._host()}/ws/runs/{run_id}?after={trace[-1]['seq'] if trace else 0}"
            with suppress(OSError, WebSocketException):
                options = {"proxy": None, "max_size": None, "close_timeout": 1}
                async with connect(url, additional_headers=self._headers, **options) as socket:
                    async for frame in socket:
                        trace += json.loads(frame).get("events", ())
                        if trace and trace[-1]["type"] in ENDINGS:
                            return
            self._tally["websockets opened again"] += 1
            await asyncio.sleep(PAUSE_SECONDS)

    async def aclose(self):
        await self._http.aclose()
