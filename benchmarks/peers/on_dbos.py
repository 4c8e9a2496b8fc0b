"""DBOS on PostgreSQL, called in process. Each step's result is committed."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from contextvars import ContextVar
from functools import partial
from importlib.metadata import version

from aiohttp import ClientSession
from dbos import DBOS, WorkflowHandleAsync

from benchmarks.client import call, new_client
from benchmarks.workloads import Bench, Contender, OneRun, Workload, random_line

slow_server: ContextVar[ClientSession] = ContextVar("slow_server")


@DBOS.step()
async def add_one(number: int) -> int:
    return number + 1


@DBOS.step()
async def add_one_slowly(number: int) -> int:
    return (await call(slow_server.get(), f"/?n={number}"))["n"]


@DBOS.step()
async def line() -> str:
    return random_line()


@DBOS.workflow()
async def workflow(shape: str, size: int) -> int:
    if shape == "map":
        return (await asyncio.gather(*map(add_one, range(size))))[-1]
    if shape == "loop":
        return len([await line() for _ in range(size)])
    if shape == "decision":
        return await add_one(await DBOS.recv_async())
    total = 0
    while total < size:
        total = await (add_one_slowly if shape == "calls" else add_one)(total)
    return total


async def wait_for_decision() -> OneRun:
    handle = await DBOS.start_workflow_async(workflow, "decision", 1)
    await asyncio.sleep(0.05)  # It gives no sign that it has begun to listen.
    return partial(decide, handle)


async def decide(handle: WorkflowHandleAsync) -> int:
    await DBOS.send_async(handle.workflow_id, 0)
    return await handle.get_result()


async def prepare(workload: Workload) -> dict[str, OneRun]:
    return {"": wait_for_decision if workload.shape == "decision" else partial(workflow, workload.shape, workload.size)}


@asynccontextmanager
async def started(bench: Bench) -> AsyncIterator[Contender]:
    DBOS(
        config={"name": "bench", "system_database_url": bench.database_url, "enable_otlp": False, "log_level": "ERROR"}
    )
    DBOS.launch()
    async with new_client(base_url=bench.slow_url) as http:
        slow_server.set(http)
        yield Contender(f"DBOS {version('dbos')}", prepare, bench.database_url)
    DBOS.destroy()
