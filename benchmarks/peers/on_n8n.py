"""n8n through its webhooks: with its defaults, `saving` each step, or `tuned` and saving none."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path

from benchmarks.client import call, new_client
from benchmarks.peers.n8n_server import TUNED, n8n_server
from benchmarks.peers.n8n_workflows import workflow_for
from benchmarks.workloads import Bench, Contender, OneRun, Workload

PUBLISHING_SECONDS = 1
"""A webhook comes into service some time after the call that activates it has answered."""


@asynccontextmanager
async def started(bench: Bench, program: Path, settings: str) -> AsyncIterator[Contender]:
    async def run(url: str) -> int | OneRun:
        reply = await call(http, url)
        if "resume" not in reply:
            return reply["n"]
        await asyncio.sleep(0.1)  # It answers before it has begun to wait.
        return partial(run, reply["resume"])

    async def prepare(workload: Workload) -> dict[str, OneRun]:
        # It keeps no record of a map's items, and saving each pass of the loop takes it minutes a run.
        if workload.shape == "map" or (workload.shape, settings) == ("loop", "saving"):
            return {}
        line = workflow_for(workload, bench.slow_url)
        stored = n8n.post("workflows", line.document(saves_each_step=settings == "saving"))
        n8n.post(f"workflows/{stored['id']}/activate", {"versionId": stored["versionId"]})
        await asyncio.sleep(PUBLISHING_SECONDS)
        return {"": partial(run, f"{n8n.url}/webhook/{line.path}")}

    with n8n_server(program, bench.database_url, TUNED if settings == "tuned" else {}) as n8n:
        async with new_client() as http:
            yield Contender(f"n8n {settings}", prepare, bench.database_url, [n8n.pid], n8n.seconds_to_ready)
