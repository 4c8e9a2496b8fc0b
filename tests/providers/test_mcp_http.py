from pathlib import Path

import pytest

from tests.providers.helpers import SECRET, failure, http_process, output_of, outside
from tests.support.web_server import HANG_UP, Page, free_port, redirect

SERVER = Path(__file__).with_name("sample_server.py")


def remote(url, **fields):
    return {"remote": {"provider": {"type": "mcp-streamable-http", "endpointUrl": f"{url}/mcp"} | fields}}


def result(request, value, **fields):
    return Page({"jsonrpc": "2.0", "id": request.json["id"], "result": value}, **fields)


def rpc_error(request, code):
    return Page({"jsonrpc": "2.0", "id": request.json["id"], "error": {"code": code, "message": "No"}})


class SessionServer:
    """Speaks the 2025 protocol, which has sessions, and can be told to misbehave at the level of HTTP."""

    def __init__(self):
        self.session = 0
        self.calls = 0
        self.next_cursor = lambda cursor: None
        self.on_call = lambda request: result(request, {"content": [{"type": "text", "text": "paid"}]})

    def __call__(self, request):
        if request.method != "POST":
            return Page(status=405)
        method = request.json["method"]
        if method == "initialize":
            return self.initialize(request)
        if (session := request.headers["Mcp-Session-Id"]) != str(self.session):
            return Page(status=404 if session else 400)
        if method == "tools/list":
            return self.list_tools(request, request.json.get("params", {}).get("cursor", "0"))
        if method == "tools/call":
            self.calls += 1
            return self.on_call(request)
        return Page(status=202)

    def initialize(self, request):
        self.session += 1
        about = {"capabilities": {"tools": {}}, "serverInfo": {"name": "old", "version": "1"}}
        return result(request, about | {"protocolVersion": "2025-06-18"}, headers={"Mcp-Session-Id": self.session})

    def list_tools(self, request, cursor):
        tools = [{"name": f"tool{cursor}", "inputSchema": {"type": "object"}}]
        return result(request, {"tools": tools, "nextCursor": self.next_cursor(cursor)})


@pytest.fixture
def server():
    return SessionServer()


@pytest.fixture
def connections(connect, serve, server):
    return connect(allowed=[], toolsets=remote(serve(server).url))


@pytest.fixture
def pay(connections):
    return lambda: output_of(outside(connections).tools, "remote/tool0")


async def test_a_real_server_is_used_across_a_crash_and_a_restart(connect):
    port = free_port()
    tools = outside(connect(toolsets=remote(f"http://127.0.0.1:{port}"))).tools

    async with http_process(SERVER, port) as process:
        assert (await output_of(tools, "remote/about"))["pid"] == process.pid
        assert (await failure(output_of(tools, "remote/crash"))).in_doubt
        await process.wait()
    assert not (await failure(output_of(tools, "remote/about"))).in_doubt

    async with http_process(SERVER, port) as process:
        assert (await output_of(tools, "remote/about"))["pid"] == process.pid


async def test_token_and_headers_go_with_every_request(connect, serve, server, monkeypatch):
    monkeypatch.setenv("REMOTE", SECRET)
    site = serve(server)
    toolsets = remote(site.url, authToken="${REMOTE}", headers={"X-Team": "blue"})

    await output_of(outside(connect(toolsets=toolsets)).tools, "remote/tool0")

    sent = {(request.headers["Authorization"], request.headers["X-Team"]) for request in site.requests}
    assert sent == {(f"Bearer {SECRET}", "blue")}


async def test_a_rejected_token_is_named(connect, serve):
    connections = connect(toolsets=remote(serve(lambda _: Page(status=401)).url))

    assert "(HTTP 401). Give it an authToken" in (await failure(connections.list_tools("remote"))).message


@pytest.mark.parametrize(
    ("next_cursor", "count"),
    [({"0": "1", "1": "2"}.get, 3), ({"0": "1", "1": "1"}.get, 2), (lambda cursor: str(int(cursor) + 1), 100)],
)
async def test_discovery_follows_cursors_to_the_end_a_repeat_or_the_cap(connections, server, next_cursor, count):
    server.next_cursor = next_cursor

    assert [tool.name for tool in await connections.list_tools("remote")] == [f"remote/tool{n}" for n in range(count)]


async def test_describing_asks_once_and_listing_asks_afresh(connections, server):
    tools = outside(connections).tools
    await tools.describe("remote/tool0")
    server.next_cursor = {"0": "1"}.get

    assert await tools.describe("remote/tool1") is None
    assert len(await connections.list_tools("remote")) == 2
    assert await tools.describe("remote/tool1")


async def test_a_lost_session_is_replaced_and_the_call_sent_once_more(server, pay):
    await pay()
    server.session = 10

    assert await pay() == "paid"
    assert (server.session, server.calls) == (11, 2)


async def test_a_session_that_is_lost_again_fails_without_doubt(server, pay):
    server.on_call = lambda _: Page(status=404)

    assert not (await failure(pay())).in_doubt
    assert server.calls == 2


@pytest.mark.parametrize(
    ("answer", "in_doubt"),
    [
        (lambda _: HANG_UP, True),
        (lambda _: Page(status=502), True),
        (lambda _: Page(status=504), True),
        (lambda _: Page(status=202), True),
        (lambda _: Page(b"<html>"), True),
        (lambda _: Page(b"{", headers={"Content-Type": "application/json"}), True),
        (lambda _: Page(b": nothing\n\n", headers={"Content-Type": "text/event-stream"}), True),
        (lambda request: result(request, {"content": 3}), True),
        (lambda _: Page(status=400), False),
        (lambda _: Page(status=401), False),
        (lambda _: Page(status=429), False),
        (lambda _: Page(status=503), False),
        (lambda _: redirect("/login"), False),
        (lambda request: rpc_error(request, -32602), False),
        (lambda request: result(request, {"content": [], "isError": True}), False),
    ],
)
async def test_a_failed_call_is_in_doubt_only_if_it_may_have_been_acted_on(server, pay, answer, in_doubt):
    healthy, server.on_call = server.on_call, answer

    error = await failure(pay())

    assert (error.code, error.in_doubt, server.calls) == ("tool", in_doubt, 1)
    server.on_call = healthy
    assert await pay() == "paid"


@pytest.mark.parametrize(
    ("page", "told"),
    [
        (Page(status=404), "no MCP server at that path"),
        (Page(status=503), "is failing (HTTP 503)"),
        (Page({"hello": "world"}), "its answer is not valid MCP. Check its endpointUrl."),
    ],
)
async def test_a_wrong_endpoint_is_diagnosed_in_plain_words(connect, serve, page, told):
    assert told in (await failure(connect(toolsets=remote(serve(lambda _: page).url)).list_tools("remote"))).message
