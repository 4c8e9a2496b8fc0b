import asyncio
import socket
import subprocess
import sys
from contextlib import asynccontextmanager
from uuid import uuid4

import pytest

from providers.tools.std import InProcessMemory
from runtime.errors import CallError
from runtime.ports import ToolContext

SECRET = "s3cr3t-4f9a1c77e2"


def outside(connections):
    return connections.outside(InProcessMemory())


def caller(key=None, resources=(), **context):
    return ToolContext(context, key or uuid4().hex, resources=tuple(resources))


async def output_of(tools, name, /, **arguments):
    return (await tools.call(name, arguments, caller())).output


async def failure(call):
    with pytest.raises(CallError) as raised:
        await call
    return raised.value


async def until(condition):
    async with asyncio.timeout(60):
        while not condition():  # noqa: ASYNC110
            await asyncio.sleep(0.02)


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True).stdout.strip()
    return bool(state) and not state.startswith("Z")


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@asynccontextmanager
async def http_process(script, port, **options):
    process = await asyncio.create_subprocess_exec(sys.executable, script, "--http", str(port), **options)
    try:
        await until(lambda: is_listening(port))
        yield process
    finally:
        if process.returncode is None:
            process.kill()
        await process.wait()
