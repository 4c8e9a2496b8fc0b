"""`python -m benchmarks.mcp_tools`: each MCP tool on a small installation, and with 1,000 workflows and 2,000 tools."""

import argparse
import asyncio
import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict

from mcp import Client

from tests.support.cluster import MODES, Cluster
from tests.support.mcp import agent_token, connected, fields_of
from tests.support.playbooks import retrying

SIZES = {"small": (10, 20), "large": (1000, 2000)}
SUBJECTS = ["invoice", "refund", "ticket", "lead", "order", "report", "shipment", "contract", "incident", "payslip"]
CASE = "{name: once, input: {}, expect: {status: completed}}"


def document(name: str, number: int = 0) -> dict:
    subject = SUBJECTS[number % len(SUBJECTS)]
    steps = [{"id": f"step{step}", "type": "set", "input": {"expr": "input"}} for step in range(10)]
    return {
        "name": name,
        "description": f"Checks each new {subject} of team {number}, and tells its owner what is missing.",
        "categories": [f"{subject.title()}s {number % 40}"],
        "start": "step0",
        "nodes": steps,
        "connections": [{"from": f"step{step}", "to": f"step{step + 1}"} for step in range(9)],
    }


def fill(workflows: int, tools: int) -> None:
    """Inside the installation."""
    from editor.cli.database import open_default_workspace

    workspace = open_default_workspace().pk
    from editor.connections.catalogue import store_tools
    from editor.connections.models import ToolList
    from editor.connections.services import apply_config
    from editor.workflows.services import add_workflow
    from providers.config.entries import Config
    from runtime.ports import ToolInfo

    for number in range(workflows):
        add_workflow(workspace, document(f"flow-{number}", number))
    # Never connected to: its list is stored here.
    provider = {"type": "mcp-streamable-http", "endpointUrl": "http://127.0.0.1:1/mcp"}
    apply_config(workspace, Config.model_validate({"toolsets": {"shop": {"provider": provider}}}))
    schema = {"type": "object", "properties": {f"field{number}": {"type": "string"} for number in range(10)}}
    about = (f"Updates a {SUBJECTS[number % len(SUBJECTS)]} of kind {number}." for number in range(tools))
    listed = [
        ToolInfo(f"shop/tool{number}", description=text, input_schema=schema) for number, text in enumerate(about)
    ]
    store_tools(workspace, "shop", listed)
    ToolList.objects.update(asked_at="2100-01-01T00:00Z")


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


async def one_round(call: Timer, name: str) -> None:
    for tool in ("overview", "guide", "node_types", "find_tools"):
        await call(tool)
    for arguments in ({"query": "update refund"}, {"toolset": "shop"}, {"names": ["shop/tool7"]}):
        await call("find_tools", **arguments)
    await call("workflow", action="create", source=json.dumps(document(name)))
    await call("workflow", action="list")
    await call("workflow", action="search", query="missing invoice")
    await call("workflow", action="patch", name=name, revision=1, patch=[{"op": "add", "path": "/title", "value": "A"}])
    await call("workflow", action="test", name=name, cases=CASE)
    for action in ("get", "check", "publish"):
        await call("workflow", action=action, name=name)
    await call("deployment", action="deploy", name="live", workflow=name)
    await call("deployment", action="change", name="live", exposed=True)
    await call("deployment", action="get", name="live")
    await call("deployment", action="list")
    await call("live", "a deployment's tool, 10 steps")
    run = (await call("run", action="start", deployment="live"))["run"]
    for action in ("get", "collect", "steps"):
        await call("run", action=action, run=run)
    await call("run", action="list")
    await call("playbook", action="create", name=f"{name}-book", steps=retrying()["steps"])
    walk = await call("playbook", action="walk", name=f"{name}-book")
    await call("playbook", action="report", walk=walk["walk"], turn=walk["turn"], result="Done")
    await call("workflow", action="delete", name=f"{name}-book")


async def measure(cluster: Cluster, rounds: int) -> Timer:
    async with connected(cluster.url, agent_token(cluster), validate_tool_results=False) as client:
        await one_round(Timer(client), "warming-up")
        call = Timer(client)
        for number in range(rounds):
            await one_round(call, f"timed-{number}")
    return call


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mode", choices=MODES, default="embedded")
    parser.add_argument("--rounds", type=int, default=15)
    options, timers = parser.parse_args(), {}
    for size, counts in SIZES.items():
        with tempfile.TemporaryDirectory() as folder, Cluster(options.mode, folder) as cluster:
            filling = [sys.executable, "-c", f"from benchmarks.mcp_tools import fill; fill{counts}"]
            subprocess.run(filling, env=cluster.env, check=True)
            timers[size] = asyncio.run(measure(cluster, options.rounds))
    print(f"{'Median ms, and characters':32}" + "".join(f"{size:>18}" for size in SIZES))
    for label in timers["small"].times:
        cells = (
            f"{1000 * statistics.median(each.times[label]):9.1f}{each.sizes[label]:9,}" for each in timers.values()
        )
        print(f"{label:32}{''.join(cells)}")


if __name__ == "__main__":
    main()
