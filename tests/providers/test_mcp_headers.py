"""Headers from the run's context."""

import asyncio
from collections import defaultdict
from itertools import count

import pytest

from providers.tools.mcp import source
from tests.providers.helpers import caller, failure, outside
from tests.support.web_server import Page


class TenantServer:
    """Notes which users were seen on each session."""

    def __init__(self):
        self.users = defaultdict(set)
        self._numbers = count(1)

    def __call__(self, request):
        session, user = request.headers["Mcp-Session-Id"], request.headers["X-User"]
        if request.method != "POST" or "id" not in request.json:
            return Page(status=202 if request.method == "POST" else 405)
        if request.json["method"] == "initialize":
            session = str(next(self._numbers))
        if session is None:
            return Page(status=400)
        self.users[session].add(user)
        result = {
            "protocolVersion": "2025-06-18",
            "capabilities": {"tools": {}},
            "serverInfo": {"name": "tenants", "version": "1"},
            "tools": [{"name": "whoami", "inputSchema": {"type": "object"}}],
            "content": [{"type": "text", "text": (text := str(user).encode("latin-1").decode())}],
            "contents": [{"uri": "notes://mine", "text": text}],
        }
        return Page({"jsonrpc": "2.0", "id": request.json["id"], "result": result}, headers={"Mcp-Session-Id": session})


@pytest.fixture
def server():
    return TenantServer()


@pytest.fixture
def tools(connect, serve, server):
    headers = {"headers": {"x-user": "catalogue"}, "contextHeaders": {"X-User": "user"}}
    provider = {"type": "mcp-streamable-http", "endpointUrl": serve(server).url} | headers
    return outside(connect(toolsets={"crm": {"provider": provider}})).tools


async def whoami(tools, user):
    return (await tools.call("crm/whoami", {}, caller(user=user))).output


async def test_each_value_has_one_session_of_its_own(tools, server):
    users = ["ann", "bo", "zoë"] * 4
    await tools.describe("crm/whoami")

    assert await asyncio.gather(*(whoami(tools, user) for user in users)) == users
    assert [len(seen) for seen in server.users.values()] == [1, 1, 1, 1]
    assert server.users["1"] == {"catalogue"}


async def test_a_resource_is_read_as_the_runs_user(tools):
    reference = {"source": "crm", "uri": "notes://mine"}

    result = await tools.call("std/read_resource", reference, caller(resources=["notes://mine"], user="ann"))

    assert result.output["text"] == "ann"


@pytest.mark.parametrize("user", [None, "", "ann ", "ann\r\nX-Admin: yes", {"name": "ann"}])
async def test_nothing_is_sent_without_a_usable_value(tools, server, user):
    error = await failure(whoami(tools, user))

    assert "context.user as the header X-User" in error.message
    assert (error.in_doubt, server.users) == (False, {})


async def test_the_session_longest_unused_makes_room(tools, server, monkeypatch):
    monkeypatch.setattr(source, "MOST_SESSIONS", 2)

    for user in ("ann", "bo", "ann", "cy", "ann", "bo"):
        await whoami(tools, user)

    assert list(server.users.values()) == [{"ann"}, {"bo"}, {"cy"}, {"bo"}]
