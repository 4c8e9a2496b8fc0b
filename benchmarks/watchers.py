"""`python -m benchmarks.watchers`: what it costs when many browsers follow one run, each on its websocket."""

import argparse
import asyncio
import tempfile
import time

import aiohttp

from benchmarks.client import call, new_client
from benchmarks.flowyard import configure
from runtime.building import Flow, expr
from tests.support.cluster import MODES, Cluster
from tests.support.driving import Caller

STEPS = 1000


def held_until_signalled() -> Flow:
    body = Flow().add("one", "tool-call", input={"tool": "count/add_one", "arguments": {"n": expr("iteration")}})
    flow = Flow("watched", permissions={"tools": [{"tool": "count/add_one"}]}).add("go", "await-signal", signal="go")
    return flow.then("again", "loop", while_=expr(f"iteration < {STEPS - 1}"), body=body)


async def last_frame(socket: aiohttp.ClientWebSocketResponse) -> tuple[float, list[str]]:
    """When the ending came, and all that came. It is parsed afterwards, so as to take no CPU from the server."""
    frames = []
    while not (frames and '"run.completed"' in frames[-1][-2000:]):
        frames.append(await socket.receive_str())
    return time.perf_counter(), frames


async def watch(server: Caller, deployment: str, count: int) -> str:
    headers = {"Authorization": server.api.headers["Authorization"]}
    async with new_client(base_url=server.cluster.url, headers=headers) as http:
        run = (await call(http, f"/api/v1/deployments/{deployment}/runs?wait=60", {}))["id"]
        sockets = [await http.ws_connect(f"/ws/runs/{run}", max_msg_size=0) for _ in range(count)]
        watching, began = asyncio.gather(*map(last_frame, sockets)), time.perf_counter()
        await call(http, f"/api/v1/runs/{run}/signals", {"name": "go"})
        assert (await call(http, f"/api/v1/runs/{run}?wait=600"))["status"] == "completed"
        ended, seen = time.perf_counter(), await watching
    assert {sum(frame.count('"call.finished"') for frame in frames) for _, frames in seen} <= {STEPS}
    lag = max((at for at, _ in seen), default=ended) - ended
    return f"| {server.cluster.mode} | {count} | {(ended - began) * 1000:.0f} | {max(lag, 0) * 1000:.0f} |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--on", nargs="+", choices=MODES, default=MODES)
    options = parser.parse_args()
    print(f"| On | Watchers | {STEPS:,} writes, ms | Until the last has seen the end, ms |\n|---|---|---|---|")
    for mode in options.on:
        with tempfile.TemporaryDirectory() as folder, Cluster(mode, folder) as cluster:
            configure(server := Caller(cluster))
            deployment = server.deploy(held_until_signalled())
            asyncio.run(watch(server, deployment, 1))
            for count in (0, 1, 200):
                print(asyncio.run(watch(server, deployment, count)), flush=True)


if __name__ == "__main__":
    main()
