"""`python -m benchmarks.resilience`: a dead worker, a crowd of waiting runs, and one huge run among small ones."""

import argparse
import asyncio
import statistics
import tempfile
import threading
import time
from collections.abc import Awaitable, Callable
from functools import partial

import aiohttp
import psutil

from benchmarks.client import call, new_client
from benchmarks.flows import TOOLS, forms_of
from benchmarks.flowyard import configure
from benchmarks.workloads import Workload
from runtime.building import Flow, expr
from runtime.times import epoch
from tests.support.cluster import MODES, Cluster
from tests.support.driving import Caller
from tests.support.services import wait_until
from tests.support.web_server import Page, WebServer

RUNS_OF_THE_DEAD_WORKER = 200
AT_ONCE = 32
SAMPLING_SECONDS = 5


class Bench:
    def __init__(self, server: Caller, http: aiohttp.ClientSession, options: argparse.Namespace) -> None:
        self.server, self.cluster, self.http, self.options = server, server.cluster, http, options
        self.small = self.runner(*forms_of(Workload("chain", 10, 1), "")["writes"])

    def runner(self, flow: Flow, given: object = None, wait: int = 600) -> Callable[[], Awaitable[dict]]:
        return partial(call, self.http, f"deployments/{self.server.deploy(flow)}/runs?wait={wait}", {"input": given})

    def report(self, what: str, figure: str) -> None:
        print(f"| {what} | {self.cluster.mode} | {figure} |", flush=True)

    async def time_small_runs(self, when: str) -> None:
        seconds, stop_at = [], time.perf_counter() + SAMPLING_SECONDS
        while (began := time.perf_counter()) < stop_at or len(seconds) < 2:
            assert (await self.small())["output"] == 10
            seconds.append(time.perf_counter() - began)
        median, slowest = statistics.median(seconds) * 1000, max(seconds) * 1000
        self.report(f"A run of 10 writes, {when}", f"median {median:.0f} ms, slowest {slowest:.0f} ms")

    async def takeover(self) -> None:
        """Each run is in a read that hangs. Embedded, the server is started again at once."""
        may_answer, cluster = threading.Event(), self.cluster
        with WebServer(lambda _: may_answer.wait() and Page()) as web:
            flow = Flow("reader", permissions={"hosts": [web.host]}).add("read", "http", input={"url": web.url})
            start = self.runner(flow, wait=0)
            runs = [await start() for _ in range(RUNS_OF_THE_DEAD_WORKER)]
            wait_until(lambda: len(web.requests) == len(runs), "the reads")
            if cluster.mode == "distributed":
                cluster.start("worker-2")
            killed_at = time.time()
            cluster.kill(cluster.worker)
            may_answer.set()
            cluster.start(*(["serve"] if cluster.mode == "embedded" else ["worker-2"]))
            ended = [self.server.ended(run) for run in runs]
        assert {run["status"] for run in ended} == {"completed"}
        last = max(event["at"] for run in runs for event in self.server.events(run) if event["type"] == "run.resumed")
        self.report(f"From a worker's death until all {len(runs)} runs go on", f"{epoch(last) - killed_at:.1f} s")

    async def crowd(self) -> None:
        """Half wait for a person, with a deadline, and half for a timer."""
        asking = self.runner(Flow("asking").add("ask", "user-input", timeout="30d"))
        sleeping = self.runner(Flow("sleeping").add("nap", "sleep", duration="30d"))
        worker, warm_up = psutil.Process(self.cluster.processes[self.cluster.worker].pid), 1000

        async def park(numbers: range) -> None:
            for number in numbers:
                assert (await (asking if number % 2 else sleeping)())["status"] == "waiting"

        for first, count in ((0, warm_up), (warm_up, self.options.waiting)):
            await asyncio.gather(*(park(range(first + lane, count, AT_ONCE)) for lane in range(AT_ONCE)))
            await self.time_small_runs(f"with {count:,} waiting")
            self.report(f"The worker's memory, with {count:,} waiting", f"{worker.memory_info().rss / 2**20:.0f} MB")

    async def fairness(self) -> None:
        """Each huge run goes on until it is cancelled."""
        pure = Flow().add("one", "set", input=expr("iteration"))
        writing = Flow().add("one", "tool-call", input={"tool": "count/add_one", "arguments": {"n": 1}})
        wide = Flow().add("each", "map", items=list(range(10_000)), concurrency=100, body=writing)
        await self.time_small_runs("alone")
        for name, body in {"pure steps": pure, "writes": writing, "maps of 10,000 writes, 100 at once": wide}.items():
            flow = Flow(f"huge-{len(name)}", budget={"steps": 10**7}, permissions={"tools": TOOLS})
            run = await self.runner(flow.add("again", "loop", while_=True, maxIterations=10**7, body=body), wait=0)()
            await self.time_small_runs(f"beside an endless loop of {name}")
            await call(self.http, f"runs/{run['id']}/cancel", {})
            assert self.server.ended(run)["status"] == "cancelled"


async def measure(mode: str, part: str, options: argparse.Namespace) -> None:
    environment = {"FLOWYARD_ALLOWED_NETWORKS": "127.0.0.1"}
    with tempfile.TemporaryDirectory() as folder, Cluster(mode, folder, environment) as cluster:
        configure(server := Caller(cluster))
        headers = {"Authorization": server.api.headers["Authorization"]}
        async with new_client(base_url=f"{cluster.url}/api/v1/", headers=headers) as http:
            await (bench := Bench(server, http, options)).small()
            await getattr(bench, part)()


def main() -> None:
    parts = ("takeover", "fairness", "crowd")
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--on", nargs="+", choices=MODES, default=MODES)
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    parser.add_argument("--waiting", type=int, default=100_000, help="how many runs to leave waiting")
    options = parser.parse_args()
    print("| Measure | On | Result |\n|---|---|---|")
    for part in options.only:
        for mode in options.on:
            asyncio.run(measure(mode, part, options))


main()
