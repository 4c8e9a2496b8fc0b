"""Fills an installation, through its API wherever that is quick enough."""

import json
import subprocess
import sys
from dataclasses import dataclass

import psycopg

from benchmarks.workloads import random_line
from runtime.building import Flow, expr
from tests.browser.inspecting import counting
from tests.support.driving import Caller, ok
from tests.support.large_api import large_api

REQUESTS_IN_A_RUN = 500


@dataclass(frozen=True)
class Size:
    workflows: int
    runs: int
    requests: int
    tools: int
    steps: int
    value_bytes: int


SIZES = {"small": Size(10, 100, 10, 20, 10, 1000), "large": Size(1000, 100_000, 10_000, 2000, 10_000, 10_000_000)}


@dataclass(frozen=True)
class Specimens:
    """One of each thing, the largest, by the name or id under which it is found."""

    workflow: str
    long_run: str
    heavy_run: str
    request: str
    tool: str = "shop/getNoun1"


def fill(server: Caller, size: Size) -> Specimens:
    _add_tools(server.configure_ledger(), size.tools)
    server.start(workflow := server.deploy(_refund("orders")), {"note": "Please leave the parcel next door. " * 3})
    copying = f"from benchmarks.wide.copies import multiply; multiply({size.runs})"
    subprocess.run([sys.executable, "-c", copying], env=server.cluster.env, check=True)
    for number in range(size.workflows):
        (server.publish if number % 4 else server.deploy)(
            _refund(f"refund-{number}", categories=[f"Team {number % 20}"])
        )
    backlog = server.deploy(_questions())
    for first in range(0, size.requests, REQUESTS_IN_A_RUN):
        asking = server.start(backlog, list(range(first, min(first + REQUESTS_IN_A_RUN, size.requests))), wait=600)
    long_run = server.start(counting(size.steps // 2), wait=600)
    lines = [random_line() for _ in range(size.value_bytes // 10 // 203 + 1)]
    tenfold = Flow("heavy").add("grow", "set", input={f"part{n}": expr("input") for n in range(10)})
    heavy_run = server.start(tenfold.then("z", "end", input=expr("nodes.grow.output")), lines, wait=600)
    assert [long_run["status"], heavy_run["status"]] == ["completed"] * 2, (long_run["error"], heavy_run["error"])
    if url := server.cluster.env.get("DATABASE_URL"):
        with psycopg.connect(url, autocommit=True) as database:
            database.execute("VACUUM ANALYZE")  # As autovacuum would have, while the rows came in.
    return Specimens(workflow, long_run["id"], heavy_run["id"], server.requests(asking)[0]["id"])


def _add_tools(server: Caller, count: int) -> None:
    folder = server.cluster.folder
    (folder / "shop.json").write_text(json.dumps(large_api(nouns=count // 4, fields=8)))
    provider = {"type": "openapi", "spec": "shop.json", "baseUrl": server.cluster.url}
    (folder / "toolsets.yaml").write_text(json.dumps({"version": 1, "toolsets": {"shop": {"provider": provider}}}))
    server.cluster.cli("config", "apply", folder)
    ok(server.api.post("/toolsets/shop/test"))


def _refund(name: str, **fields: object) -> Flow:
    flow = Flow(name, description=f"Checks the order and works out the refund for {name}.", **fields)
    flow.add("n0", "set", input=expr("input"))
    for number in range(1, 10):
        flow.then(f"n{number}", "set", input=expr(f"nodes.n{number - 1}.output"))
    return flow.then("z", "end", input=expr("nodes.n9.output"))


def _questions() -> Flow:
    asked = {"title": {"template": "Refund order {{ item }}?"}, "details": "The parcel arrived damaged. " * 5}
    body = Flow().add("ask", "user-input", input=asked, assignees=["finance", "admin"])
    return Flow("backlog").add("each", "map", items=expr("input"), concurrency=REQUESTS_IN_A_RUN, body=body)
