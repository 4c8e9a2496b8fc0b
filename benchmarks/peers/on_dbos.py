"""DBOS on PostgreSQL, called in process. Each step's result is committed."""

import asyncio
from functools import partial
from importlib.metadata import version

from dbos import DBOS

from benchmarks.workloads import OneRun, Workload, random_line


@DBOS.step()
async def add_one(number: int) -> int:
    return number + 1


@DBOS.step()
async def line() -> str:
    return random_line()


@DBOS.workflow()
async def workflow(shape: str, size: int) -> int:
    if shape == "map":
        return (await asyncio.gather(*map(add_one, range(size))))[-1]
    if shape == "loop":
        return len([await line() for _ in range(size)])
    total = 0
    while total < size:
        total = await add_one(total)
    return total


class Dbos:
    name = f"DBOS {version('dbos')}"

    def __init__(self, database_url: str) -> None:
        self.database_url = database_url
        DBOS(config={"name": "bench", "system_database_url": database_url, "enable_otlp": False, "log_level": "ERROR"})
        DBOS.launch()

    def prepare(self, workload: Workload) -> OneRun:
        return partial(workflow, workload.shape, workload.size)

    def close(self) -> None:
        DBOS.destroy()
