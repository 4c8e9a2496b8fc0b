"""Callers of `/mcp`: one in process, and the official client for a real server."""

import asyncio
import json
from contextlib import asynccontextmanager

import httpx2
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client


def fields_of(result):
    """What a model would read, as data. A refusal has `isError`."""
    text = result.content[0].text
    fields = json.loads(text) if text.startswith("{") else {"text": text}
    return fields | ({"isError": True} if result.is_error else {})


@asynccontextmanager
async def connected(url, token, transport=None, **options):
    headers = {"Authorization": f"Bearer {token}"}
    async with (
        httpx2.AsyncClient(headers=headers, transport=transport, timeout=100, trust_env=False) as http,
        Client(streamable_http_client(f"{url}/mcp", http_client=http), cache=None, **options) as client,
    ):
        yield client


class Agent:
    """Tools run on other threads, so a test that uses this needs `transactional_db`."""

    def __init__(self, token):
        self.token = token

    def ask(self, question):
        """`question` is given the official client. A protocol error is raised."""
        from editor.asgi import application

        async def asking():
            transport = httpx2.ASGITransport(application)
            async with connected("http://localhost", self.token, transport, mode="2026-07-28") as client:
                return (await asyncio.gather(question(client), return_exceptions=True))[0]

        if isinstance(answer := asyncio.run(asking()), Exception):
            raise answer
        return answer

    def call(self, tool, /, **arguments):
        return fields_of(self.ask(lambda client: client.call_tool(tool, arguments)))

    def tools(self):
        return {tool.name: tool for tool in self.ask(lambda client: client.list_tools()).tools}


def bridged(cluster, token, **options):
    """The official client, on `flowyard mcp`."""
    environment = cluster.env | {"FLOWYARD_TOKEN": token}
    program = StdioServerParameters(command=cluster.program[0], args=[*cluster.program[1:], "mcp"], env=environment)
    return Client(program, cache=None, **options)


def agent_token(cluster):
    return cluster.api().post("/tokens", json={"label": "An agent", "agent": True}).raise_for_status().json()["token"]
