"""The two ways to an MCP server: Streamable HTTP, and the pipes of a child process."""

import asyncio
import os
import shutil
import sys
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager
from pathlib import Path
from typing import Any

import httpx2
from anyio.streams.memory import MemoryObjectReceiveStream
from mcp.client.stdio import StdioServerParameters, stdio_client
from mcp.client.streamable_http import streamable_http_client

from providers.config.toolsets import McpHttp, McpStdio
from providers.current import Current
from providers.http.transport import endpoint_client, merged_headers
from providers.tools.mcp.failures import note_status
from providers.tools.mcp.printed import Printed

MOST_EVENT_BYTES = 20_000_000
LIFELINE = Path(__file__).with_name("lifeline.py")


class Wire:
    def __init__(
        self, config: McpHttp | McpStdio, current: Current, run_headers: dict[str, str], auth: httpx2.Auth | None
    ) -> None:
        self.config = config
        self._current = current
        self._run_headers = run_headers
        self._auth = auth
        self._printed: Printed | None = None
        self._from_child: MemoryObjectReceiveStream[Any] | None = None

    @property
    def has_ended(self) -> bool:
        """Known before sending, so that a call to a server that died earlier is not in doubt."""
        return self._from_child is not None and not self._from_child.statistics().open_send_streams

    async def last_words(self) -> str:
        return await asyncio.to_thread(self._printed.last_words) if self._printed else ""

    def open(self) -> AbstractAsyncContextManager[Any]:
        return self._http(self.config) if isinstance(self.config, McpHttp) else self._stdio(self.config)

    @asynccontextmanager
    async def _http(self, config: McpHttp) -> AsyncIterator[Any]:
        authorization = {"Authorization": f"Bearer {config.auth_token}"} if config.auth_token else {}
        headers = merged_headers(config.headers, authorization, self._run_headers)
        async with endpoint_client(self._current.guard(config.public_only), headers) as http:
            if self._auth:
                http.auth = self._auth
            http.event_hooks["response"].append(note_status)
            async with streamable_http_client(
                config.endpoint_url,
                http_client=http,
                max_sse_event_size=MOST_EVENT_BYTES,
                keep_open_on_network_error=True,
            ) as streams:
                yield streams

    @asynccontextmanager
    async def _stdio(self, config: McpStdio) -> AsyncIterator[Any]:
        parameters = _parameters(config)
        self._printed = Printed(self._current)
        with self._printed.pipe as errors:
            async with stdio_client(parameters, errlog=errors) as streams:
                errors.close()
                assert isinstance(streams[0], MemoryObjectReceiveStream)
                self._from_child = streams[0]
                yield streams


def _parameters(config: McpStdio) -> StdioServerParameters:
    """The SDK adds only HOME, LOGNAME, SHELL, TERM and USER to this environment."""
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ.get("PATH", os.defpath)])
    env = {"PATH": path} | config.env
    command = [_program(config, env["PATH"]), *config.args]
    if os.name == "posix":  # On Windows the SDK's job object does the same.
        command = [sys.executable, "-I", "-S", str(LIFELINE), *command]
    return StdioServerParameters(command=command[0], args=command[1:], env=env, cwd=config.cwd)


def _program(config: McpStdio, path: str) -> str:
    command = str(Path(config.cwd, config.command).absolute()) if "/" in config.command else config.command
    if program := shutil.which(command, path=path):
        return program
    raise FileNotFoundError("there is no such program")
