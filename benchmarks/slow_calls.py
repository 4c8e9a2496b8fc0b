"""`python -m benchmarks.slow_calls`: 200 runs at once, each making three model calls that take a second.

Runs are timed end to end, through HTTP with a token. CPU and memory are those of Flowyard's processes, from /proc.
"""

import argparse
import asyncio
import json
import os
import re
import statistics
import tempfile
import time
from pathlib import Path

import aiohttp
from aiohttp import web

from runtime.building import Flow, expr
from tests.support.cluster import MODES, Cluster
from tests.support.driving import Caller
from tests.support.services import free_port

CALLS = 3
CALL_SECONDS = 1


async def slow_model(request: web.Request) -> web.Response:
    """Answers with one more than the number that it is sent, so that each run's result can be checked."""
    number = int((await request.json())["messages"][-1]["content"])
    await asyncio.sleep(CALL_SECONDS)
    chunks = [
        {"choices": [{"index": 0, "delta": {"role": "assistant", "content": str(number + 1)}}]},
        {"choices": [{"index": 0, "delta": {}, "finish_reason": "stop"}]},
        {"choices": [], "usage": {"prompt_tokens": 8, "completion_tokens": 1, "total_tokens": 9}},
    ]
    events = "".join(f"data: {data}\n\n" for data in [*map(json.dumps, chunks), "[DONE]"])
    return web.Response(text=events, content_type="text/event-stream")


def three_calls() -> Flow:
    flow = Flow("slow-calls").add("ask0", "agent-request", input=expr("input"))
    for number in range(1, CALLS):
        flow.then(f"ask{number}", "agent-request", route="final", input=expr(f"nodes.ask{number - 1}.output.reply"))
    return flow.then("done", "end", route="final", input=expr(f"nodes.ask{CALLS - 1}.output.reply"))


def cpu_seconds(cluster: Cluster) -> float:
    stats = (Path(f"/proc/{process.pid}/stat").read_text().split() for process in cluster.processes.values())
    return sum(int(stat[13]) + int(stat[14]) for stat in stats) / os.sysconf("SC_CLK_TCK")


def peak_megabytes(cluster: Cluster) -> float:
    statuses = (Path(f"/proc/{process.pid}/status").read_text() for process in cluster.processes.values())
    return sum(int(re.findall(r"VmHWM:\s+(\d+)", status)[0]) for status in statuses) / 1024


async def measure(cluster: Cluster, runs: int, repeats: int) -> str:
    server = Caller(cluster)
    url = f"{cluster.url}/api/v1/deployments/{server.deploy(three_calls())}/runs?wait=600"
    headers = {"Authorization": server.api.headers["Authorization"]}
    async with aiohttp.ClientSession(headers=headers, connector=aiohttp.TCPConnector(limit=0)) as http:

        async def one_run(number: int) -> None:
            async with http.post(url, json={"input": number}) as response:
                run = await response.json()
            assert run.get("output") == str(number + CALLS), run

        await one_run(0)
        times, cpu_before = [], cpu_seconds(cluster)
        for _ in range(repeats):
            began = time.perf_counter()
            await asyncio.gather(*map(one_run, range(runs)))
            times.append(time.perf_counter() - began)
    per_call = (cpu_seconds(cluster) - cpu_before) * 1000 / (repeats * runs * CALLS)
    return f"| {cluster.mode} | {statistics.median(times):.2f} | {per_call:.1f} | {peak_megabytes(cluster):.0f} |"


async def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--on", nargs="+", choices=MODES, default=MODES)
    parser.add_argument("--runs", type=int, default=200)
    parser.add_argument("--repeat", type=int, default=3)
    options = parser.parse_args()
    app, port = web.Application(), free_port()
    app.router.add_post("/v1/chat/completions", slow_model)
    await (model := web.AppRunner(app, access_log=None)).setup()
    await web.TCPSite(model, "127.0.0.1", port, backlog=1024).start()
    print("| Mode | Median s | CPU ms a call | Peak MB |\n|---|---|---|---|")
    for mode in options.on:
        environment = {"OPENAI_BASE_URL": f"http://127.0.0.1:{port}/v1", "OPENAI_MODEL": "slow"}
        with tempfile.TemporaryDirectory() as folder, Cluster(mode, folder, environment) as cluster:
            print(await measure(cluster, options.runs, options.repeat), flush=True)
    await model.cleanup()


if __name__ == "__main__":
    asyncio.run(main())
