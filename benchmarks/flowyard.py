"""Flowyard with its defaults, timed end to end: HTTP with a token, Celery, the journal, and the reply."""

import json
import tempfile
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import aiohttp

from benchmarks.client import call, new_client
from benchmarks.flows import forms_of
from benchmarks.workloads import Bench, Contender, OneRun, Workload
from tests.support.cluster import Cluster
from tests.support.driving import Caller


def configure(server: Caller) -> None:
    provider = {
        "type": "python",
        "path": str(Path(__file__).parent),
        "module": "counting_tools",
        "registry": "registry",
    }
    toolsets = {"count": {"provider": provider, "policies": {"add_one": "allow", "line": "allow"}}}
    (server.cluster.folder / "toolsets.yaml").write_text(json.dumps({"version": 1, "toolsets": toolsets}))
    server.cluster.cli("config", "apply", server.cluster.folder)


@dataclass
class Flowyard:
    server: Caller
    http: aiohttp.ClientSession
    slow_url: str

    async def prepare(self, workload: Workload) -> dict[str, OneRun]:
        forms = forms_of(workload, self.slow_url).items()
        return {form: partial(self._run, self.server.deploy(flow), given) for form, (flow, given) in forms}

    async def _run(self, deployment: str, given: object) -> object:
        run = await call(self.http, f"deployments/{deployment}/runs?wait=600", {"input": given})
        if run["status"] != "waiting":
            return run["output"] or run
        (request,) = (await call(self.http, f"inbox?run={run['id']}"))["items"]
        return partial(self._decide, run["id"], request["id"])

    async def _decide(self, run: str, request: str) -> object:
        await call(self.http, f"inbox/{request}/answer", {"decision": "approve"})
        return (await call(self.http, f"runs/{run}?wait=600"))["output"]


@asynccontextmanager
async def started(bench: Bench, mode: str) -> AsyncIterator[Contender]:
    environment = {"OPENAI_BASE_URL": bench.slow_url, "OPENAI_MODEL": "slow", "FLOWYARD_ALLOWED_NETWORKS": "127.0.0.1"}
    with tempfile.TemporaryDirectory() as folder, Cluster(mode, folder, environment) as cluster:
        configure(server := Caller(cluster))
        cluster.kill()
        began = time.perf_counter()
        cluster.start()
        seconds, pids = time.perf_counter() - began, [process.pid for process in cluster.processes.values()]
        headers = {"Authorization": server.api.headers["Authorization"]}
        async with new_client(base_url=f"{cluster.url}/api/v1/", headers=headers) as http:
            prepare = Flowyard(server, http, bench.slow_url).prepare
            yield Contender(f"Flowyard {mode}", prepare, cluster.env.get("DATABASE_URL"), pids, seconds)
