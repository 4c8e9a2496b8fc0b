"""`python -m benchmarks.mcp_tools`: each MCP tool, on a small installation and on a large one."""

import argparse
import asyncio
import json
import statistics
import tempfile
import time
from collections import defaultdict

from mcp import Client

from benchmarks.wide.installation import SIZES, Specimens, fill
from tests.support.cluster import MODES, Cluster
from tests.support.driving import Caller
from tests.support.mcp import agent_token, connected, fields_of
from tests.support.playbooks import retrying

CASE = "{name: once, input: {}, expect: {status: completed}}"


class Timer:
    def __init__(self, client: Client) -> None:
        self.client = client
        self.times: dict[str, list[float]] = defaultdict(list)
        self.sizes: dict[str, int] = {}

    async def __call__(self, tool: str, label: str = "", /, **arguments: object) -> dict:
        label, began = label or f"{tool} {arguments.get('action', ' '.join(arguments))}", time.perf_counter()
        result = await self.client.call_tool(tool, arguments)
        self.times[label].append(time.perf_counter() - began)
        self.sizes[label] = len(result.content[0].text)
        assert not result.is_error, result.content
        return fields_of(result)


async def one_round(call: Timer, specimens: Specimens, name: str) -> None:
    for tool in ("overview", "guide", "node_types", "find_tools"):
        await call(tool)
    for arguments in ({"query": "replace noun"}, {"toolset": "shop"}, {"names": [specimens.tool]}):
        await call("find_tools", **arguments)
    model = (await call("workflow", action="get", name=specimens.workflow))["document"]
    await call("workflow", action="create", source=json.dumps(model | {"name": name}))
    await call("workflow", action="list")
    await call("workflow", action="search", query="refund 17")
    await call("workflow", action="patch", name=name, revision=1, patch=[{"op": "add", "path": "/title", "value": "A"}])
    await call("workflow", action="test", name=name, cases=CASE)
    for action in ("check", "publish"):
        await call("workflow", action=action, name=name)
    await call("deployment", action="deploy", name="live", workflow=name)
    await call("deployment", action="change", name="live", exposed=True)
    await call("deployment", action="get", name="live")
    await call("deployment", action="list")
    await call("live", "a deployment's tool, 10 steps")
    run = (await call("run", action="start", deployment="live"))["run"]
    for action in ("get", "collect", "steps"):
        await call("run", action=action, run=run)
        await call("run", f"run {action}, the longest", action=action, run=specimens.long_run)
        await call("run", f"run {action}, the heaviest", action=action, run=specimens.heavy_run)
    await call("run", action="list")
    await call("playbook", action="create", name=f"{name}-book", steps=retrying()["steps"])
    walk = await call("playbook", action="walk", name=f"{name}-book")
    await call("playbook", action="report", walk=walk["walk"], turn=walk["turn"], result="Done")
    await call("workflow", action="delete", name=f"{name}-book")


async def measure(cluster: Cluster, specimens: Specimens, rounds: int) -> Timer:
    async with connected(cluster.url, agent_token(cluster), validate_tool_results=False) as client:
        await one_round(Timer(client), specimens, "warming-up")
        call = Timer(client)
        for number in range(rounds):
            await one_round(call, specimens, f"timed-{number}")
    return call


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mode", choices=MODES, default="embedded")
    parser.add_argument("--sizes", nargs="+", choices=SIZES, default=list(SIZES))
    parser.add_argument("--rounds", type=int, default=15)
    options, timers = parser.parse_args(), {}
    for size in options.sizes:
        with tempfile.TemporaryDirectory() as folder, Cluster(options.mode, folder) as cluster:
            specimens = fill(Caller(cluster), SIZES[size])
            timers[size] = asyncio.run(measure(cluster, specimens, options.rounds))
    print(f"{'Median ms, and characters':32}" + "".join(f"{size:>18}" for size in timers))
    for label in timers[options.sizes[0]].times:
        cells = (
            f"{1000 * statistics.median(each.times[label]):9.1f}{each.sizes[label]:9,}" for each in timers.values()
        )
        print(f"{label:32}{''.join(cells)}")


if __name__ == "__main__":
    main()
