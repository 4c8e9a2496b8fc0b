"""One contender's turn at the workloads."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager
from importlib import import_module
from pathlib import Path

from benchmarks.measuring import at_idle, measure
from benchmarks.workloads import WORKLOADS, Bench, Contender

MODES = ("embedded", "distributed")
TARGETS = (*MODES, "dbos", "langgraph")
N8N_TARGETS = ("n8n-default", "n8n-saving", "n8n-tuned")
COLUMNS = ("median ms", "runs/s", "CPU ms", "peak MB", "transactions", "WAL kB", "stored kB")
HEADING = f"| Workload | On | {' | '.join(COLUMNS)} |\n|{'---|' * (len(COLUMNS) + 2)}"


def take_turn(target: str, bench: Bench, names: list[str] | None, n8n: Path | None) -> list[dict]:
    # Ten times the size is there to show how Flowyard grows, and takes a peer many minutes.
    names = names or ["idle", *(name for name in WORKLOADS if target in MODES or WORKLOADS[name].size <= 1000)]

    async def rows() -> list[dict]:
        async with _started(target, bench, n8n) as contender:
            return [_printed(row) async for row in _rows(contender, names)]

    return asyncio.run(rows())


def _started(target: str, bench: Bench, n8n: Path | None) -> AbstractAsyncContextManager[Contender]:
    if target in MODES:
        return import_module("benchmarks.flowyard").started(bench, target)
    if target in N8N_TARGETS:
        return import_module("benchmarks.peers.on_n8n").started(bench, n8n, target.removeprefix("n8n-"))
    return import_module(f"benchmarks.peers.on_{target}").started(bench)


async def _rows(contender: Contender, names: list[str]) -> AsyncIterator[dict]:
    for name in names:
        if name in WORKLOADS:
            for form, one_run in (await contender.prepare(WORKLOADS[name])).items():
                figures = await measure(contender, one_run, WORKLOADS[name])
                yield {"workload": name, "on": ", ".join(filter(None, (contender.name, form))), **figures}
        elif contender.seconds_to_ready:
            yield {"workload": name, "on": contender.name, **await at_idle(contender)}


def _printed(row: dict) -> dict:
    cells = (f"{row[column]:.1f}" if column in row else "" for column in COLUMNS)
    print(f"| {row['workload']} | {row['on']} | {' | '.join(cells)} |", flush=True)
    return row
