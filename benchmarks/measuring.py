"""Time, CPU, memory, transactions and bytes of one contender on one workload."""

import asyncio
import re
import statistics
import time
from pathlib import Path

import psutil
import psycopg

from benchmarks.workloads import Contender, OneRun, Workload

SETTLING_SECONDS = 5
_DATABASE_COUNTERS = """
    SELECT pg_snapshot_xmax(pg_current_snapshot())::text::bigint,
           (pg_current_wal_lsn() - '0/0')::float / 1000, pg_database_size(current_database())::float / 1000
"""


def _processes(contender: Contender) -> list[psutil.Process]:
    parents = map(psutil.Process, contender.pids)
    return [process for parent in parents for process in (parent, *parent.children(recursive=True))]


def _counters(contender: Contender) -> dict[str, float]:
    counters = {"CPU ms": sum(sum(process.cpu_times()[:2]) for process in _processes(contender)) * 1000}
    if contender.database_url:
        with psycopg.connect(contender.database_url) as connection:
            row = connection.execute(_DATABASE_COUNTERS).fetchone()
        counters |= zip(("transactions", "WAL kB", "stored kB"), row, strict=True)
    return counters


def _forget_peaks(contender: Contender) -> None:
    for process in _processes(contender):
        Path(f"/proc/{process.pid}/clear_refs").write_text("5")


def _peak_megabytes(contender: Contender) -> float:
    statuses = "".join(Path(f"/proc/{process.pid}/status").read_text() for process in _processes(contender))
    return sum(map(int, re.findall(r"VmHWM:\s+(\d+)", statuses))) / 1024


async def at_idle(contender: Contender) -> dict[str, float]:
    await asyncio.sleep(SETTLING_SECONDS)
    _forget_peaks(contender)
    return {"median ms": contender.seconds_to_ready * 1000, "peak MB": _peak_megabytes(contender)}


async def measure(contender: Contender, one_run: OneRun, workload: Workload) -> dict[str, float]:
    room = asyncio.Semaphore(workload.at_once)

    async def timed() -> float:
        async with room:
            result = one_run
            while callable(result):
                began = time.perf_counter()
                result = await result()
            assert result == workload.size, f"{contender.name} gave {result!r}"
            return time.perf_counter() - began

    await asyncio.gather(*(timed() for _ in range(workload.warm_up_runs)))
    _forget_peaks(contender)
    before, began = _counters(contender), time.perf_counter()
    seconds = await asyncio.gather(*(timed() for _ in range(workload.runs)))
    whole = time.perf_counter() - began
    used = {name: (count - before[name]) / workload.runs for name, count in _counters(contender).items()}
    # Of runs that all start together, it is the last to end that counts.
    typical = whole if workload.at_once == workload.runs else statistics.median(seconds)
    return {"median ms": typical * 1000, "runs/s": workload.runs / whole, "peak MB": _peak_megabytes(contender), **used}
