"""What is timed, and how."""

import asyncio
import os
import statistics
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Protocol

import psycopg


@dataclass(frozen=True)
class Workload:
    shape: str
    """`chain`: steps in a row, each adding one. `loop`: passes that append 200 B. `map`: one step for each item."""
    size: int
    runs: int
    at_once: int = 1


WORKLOADS = {
    "100 steps": Workload("chain", 100, runs=21),
    "10 steps": Workload("chain", 10, runs=100),
    "throughput": Workload("chain", 10, runs=640, at_once=32),
    "loop 1000": Workload("loop", 1000, runs=5),
    "loop 10000": Workload("loop", 10_000, runs=3),
    "map 1000": Workload("map", 1000, runs=5),
    "map 10000": Workload("map", 10_000, runs=3),
}

OneRun = Callable[[], Awaitable[int]]


class Contender(Protocol):
    name: str
    database_url: str | None

    def prepare(self, workload: Workload) -> OneRun:
        """Every run must give the workload's size."""


def random_line() -> str:
    """200 B that compression can at best halve."""
    return os.urandom(100).hex()


def _database_counters(url: str | None) -> tuple[int, int, int]:
    if url is None:
        return (0, 0, 0)
    query = """
        SELECT pg_snapshot_xmax(pg_current_snapshot())::text::bigint,
               (pg_current_wal_lsn() - '0/0')::bigint, pg_database_size(current_database())
    """
    with psycopg.connect(url) as connection:
        return connection.execute(query).fetchone()


async def measure(contender: Contender, workload: Workload) -> dict[str, float]:
    one_run, room = contender.prepare(workload), asyncio.Semaphore(workload.at_once)

    async def timed() -> float:
        async with room:
            began = time.perf_counter()
            result = await one_run()
            assert result == workload.size, f"{contender.name} gave {result!r}"
            return time.perf_counter() - began

    await asyncio.gather(*(timed() for _ in range(max(1, workload.runs // 10))))
    before, began = _database_counters(contender.database_url), time.perf_counter()
    seconds = await asyncio.gather(*(timed() for _ in range(workload.runs)))
    figures = {"median ms": statistics.median(seconds) * 1000, "runs/s": workload.runs / (time.perf_counter() - began)}
    if contender.database_url:
        used = [
            (now - then) / workload.runs
            for now, then in zip(_database_counters(contender.database_url), before, strict=True)
        ]
        figures |= {"transactions": used[0], "WAL kB": used[1] / 1000, "stored kB": used[2] / 1000}
    return figures
