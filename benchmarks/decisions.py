"""`python -m benchmarks.decisions`: from a decision to the run's completion, and the inbox at 10,000 open requests."""

import argparse
import asyncio
import statistics
import tempfile
import time
from collections.abc import Awaitable, Callable
from functools import partial

import aiohttp

from runtime.building import Flow, expr
from tests.support.cluster import MODES, Cluster
from tests.support.driving import Caller

ITEMS_IN_A_RUN = 500
LISTS = {
    "first page": "inbox",
    "first page of Mine": "inbox?view=mine",
    "counts": "inbox/counts",
    "search with no match": "inbox?view=mine&q=nowhere",
}


async def call(http: aiohttp.ClientSession, path: str, body: dict | None = None) -> dict:
    async with http.request("GET" if body is None else "POST", f"/api/v1/{path}", json=body) as response:
        assert response.ok, await response.text()
        return await response.json()


async def timed(work: Awaitable[object]) -> float:
    began = time.perf_counter()
    await work
    return time.perf_counter() - began


async def report(name: str, mode: str, once: Callable[[], Awaitable[float]], times: int) -> None:
    seconds = [await once() for _ in range(times // 10 + times)][-times:]
    median, slow = statistics.median(seconds), statistics.quantiles(seconds, n=20)[-1]
    print(f"| {name} | {mode} | {median * 1000:.1f} | {slow * 1000:.1f} |", flush=True)


async def decide(http: aiohttp.ClientSession, deployment: str) -> float:
    """The clock covers two calls: the answer, and reading the completed run."""
    run = await call(http, f"deployments/{deployment}/runs?wait=60", {})
    (request,) = (await call(http, f"inbox?run={run['id']}"))["items"]
    began = time.perf_counter()
    await call(http, f"inbox/{request['id']}/answer", {"decision": "approve"})
    ended = await call(http, f"runs/{run['id']}?wait=60")
    seconds = time.perf_counter() - began
    assert ended["output"] is True, ended
    return seconds


def one_approval() -> Flow:
    flow = Flow("decision").add("review", "approval", input={"title": "Go?"})
    flow.then("z", "end", route="approved", input=expr("nodes.review.output.approved"))
    return flow.connect("review", "z", route="declined")


def many_questions() -> Flow:
    asked = {"title": {"template": "Refund order {{ item }}?"}, "details": "The parcel arrived damaged. " * 5}
    body = Flow().add("ask", "user-input", input=asked, assignees=["finance", "admin"])
    return Flow("backlog").add("each", "map", items=expr("input"), concurrency=ITEMS_IN_A_RUN, body=body)


async def measure(server: Caller, open_requests: int, times: int) -> None:
    mode, headers = server.cluster.mode, {"Authorization": server.api.headers["Authorization"]}
    decision, backlog = server.deploy(one_approval()), server.deploy(many_questions())
    async with aiohttp.ClientSession(server.cluster.url, headers=headers) as http:
        await report("decision to completion", mode, partial(decide, http, decision), times)
        for first in range(0, open_requests, ITEMS_IN_A_RUN):
            items = list(range(first, min(first + ITEMS_IN_A_RUN, open_requests)))
            await call(http, f"deployments/{backlog}/runs?wait=600", {"input": items})
        assert (await call(http, "inbox/counts"))["mine"] == open_requests
        for name, path in LISTS.items():
            await report(f"{name}, {open_requests:,} open", mode, lambda path=path: timed(call(http, path)), times)
        await report(f"decision to completion, {open_requests:,} open", mode, partial(decide, http, decision), times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--on", nargs="+", choices=MODES, default=MODES)
    parser.add_argument("--open", type=int, default=10_000, help="how many requests to leave open")
    parser.add_argument("--times", type=int, default=100)
    options = parser.parse_args()
    print("| Workload | On | median ms | p95 ms |\n|---|---|---|---|")
    for mode in options.on:
        with tempfile.TemporaryDirectory() as folder, Cluster(mode, folder) as cluster:
            asyncio.run(measure(Caller(cluster), options.open, options.times))


main()
