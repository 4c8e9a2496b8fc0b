"""The tool server, over MCP and plain HTTP. It ignores idempotency keys, so every repeat shows."""

import asyncio
import socket
from collections import defaultdict
from contextlib import asynccontextmanager, nullcontext
from dataclasses import dataclass

import uvicorn
from mcp.server.mcpserver import Context, MCPServer
from starlette.responses import Response

SENDER = "x-sender"
REPLY_SECONDS = (0, 0, 0, 0.01, 0.05, 0.3)
LOST_REPLY_SHARE = 0.03


@dataclass(frozen=True)
class Write:
    note: str
    """`TICKET/WHAT`, where the ticket names one run."""
    key: str
    sender: str | None = None
    """Which start of which process."""
    amount: int | None = None


class Ledger:
    def __init__(self, random):
        self.writes = defaultdict(list)
        """By ticket, in order of arrival."""
        self.messages = defaultdict(list)
        """The `webhook-id` of each notification and callback, by the path that it came to."""
        self._random = random
        self._ambushes = []
        self._listener = socket.create_server(("127.0.0.1", 0), backlog=1024)
        self._listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        self.host = f"127.0.0.1:{self._listener.getsockname()[1]}"

    def has(self, note):
        return any(write.note == note for write in self.writes.get(note.partition("/")[0], ()))

    def next_write(self):
        """Resolves after an MCP write has taken effect, and before its sender hears so."""
        self._ambushes.append(ambush := asyncio.get_running_loop().create_future())
        return ambush

    async def _record(self, write):
        self.writes[write.note.partition("/")[0]].append(write)
        self._ambushes = [ambush for ambush in self._ambushes if not ambush.done()]
        if write.sender and self._ambushes:
            self._ambushes.pop(0).set_result(write)
            await asyncio.sleep(0.05)
        await asyncio.sleep(self._random.choice(REPLY_SECONDS))

    async def _write(self, note: str, context: Context, amount: int | None = None) -> str:
        call = context.request_context
        await self._record(Write(note, call.meta["flowyard/idempotencyKey"], call.request.headers[SENDER], amount))
        return note

    async def _look(self) -> str:
        await asyncio.sleep(self._random.choice(REPLY_SECONDS))
        return "seen"

    async def _post(self, request):
        await self._record(Write(request.path_params["note"], request.headers["idempotency-key"]))
        return Response(status_code=504 if self._random.random() < LOST_REPLY_SHARE else 204)

    async def _hear(self, request):
        self.messages[request.path_params["path"]].append(request.headers["webhook-id"])
        return Response(status_code=204)

    def _app(self):
        server = MCPServer("ledger", log_level="CRITICAL")
        for name, function in {"write": self._write, "pay": self._write, "look": self._look}.items():
            server.tool(name, structured_output=False)(function)
        server.custom_route("/writes/{note:path}", ["POST"])(self._post)
        server.custom_route("/messages/{path:path}", ["POST"])(self._hear)
        return server.streamable_http_app(json_response=True, stateless_http=True)

    @asynccontextmanager
    async def serving(self):
        config = uvicorn.Config(self._app(), log_level="critical", timeout_keep_alive=60, timeout_graceful_shutdown=1)
        server = uvicorn.Server(config)
        server.capture_signals = nullcontext
        task = asyncio.create_task(server.serve([self._listener]))
        try:
            yield self
        finally:
            server.should_exit = True
            await task
