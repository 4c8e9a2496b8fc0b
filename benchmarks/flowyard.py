"""Flowyard with its defaults, timed end to end: HTTP with a token, Celery, the journal, and the reply."""

import json
from dataclasses import dataclass
from pathlib import Path

import aiohttp

from benchmarks.workloads import OneRun, Workload, random_line
from runtime.building import Flow, expr
from tests.support.driving import Caller, flow_with_tools

LINES = {"properties": {"lines": {"default": [], "reducer": "append"}}}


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
    writes: bool

    @property
    def name(self) -> str:
        return f"Flowyard {self.server.cluster.mode}, {'writes' if self.writes else 'pure'}"

    @property
    def database_url(self) -> str | None:
        return self.server.cluster.env.get("DATABASE_URL")

    def prepare(self, workload: Workload) -> OneRun:
        flow = flow_with_tools(
            permissions={"tools": [{"tool": "count/add_one"}, {"tool": "count/line"}]}, stateSchema=LINES
        )
        given = getattr(self, f"_{workload.shape}")(flow, workload.size)
        url = f"{self.server.cluster.url}/api/v1/deployments/{self.server.deploy(flow)}/runs?wait=600"
        headers = {"Authorization": self.server.api.headers["Authorization"], "Content-Type": "application/json"}
        body = json.dumps({"input": given}).encode()

        async def one_run() -> int:
            async with self.http.post(url, data=body, headers=headers) as response:
                run = await response.json()
            return run.get("output") or run

        return one_run

    def _adding_one(self, to: str) -> tuple[str, dict]:
        if self.writes:
            return "tool-call", {"tool": "count/add_one", "arguments": {"n": expr(to)}}
        return "set", {"n": expr(f"{to} + 1")}

    def _chain(self, flow: Flow, size: int) -> object:
        for number in range(size):
            kind, given = self._adding_one(f"nodes.s{number - 1}.output.n" if number else "input")
            (flow.then if number else flow.add)(f"s{number}", kind, input=given)
        flow.then("z", "end", input=expr(f"nodes.s{size - 1}.output.n"))
        return 0

    def _loop(self, flow: Flow, size: int) -> object:
        """A `set` node cannot make random text, so the pure form is sent its lines as input."""
        if self.writes:
            call = {"tool": "count/line", "arguments": {"n": expr("iteration")}}
            body = Flow().add("append", "tool-call", input=call, write={"lines": expr("output.text")})
        else:
            body = Flow().add("append", "set", input=expr("input[iteration]"), write={"lines": expr("output")})
        flow.add("again", "loop", while_=expr(f"state.lines | length < {size}"), body=body)
        flow.then("z", "end", input=expr("state.lines | length"))
        return None if self.writes else [random_line() for _ in range(size)]

    def _map(self, flow: Flow, size: int) -> object:
        kind, given = self._adding_one("item")
        body = Flow().add("one", kind, input=given).then("result", "end", input=expr("nodes.one.output.n"))
        flow.add("each", "map", items=expr("input"), body=body).then("z", "end", input=expr("nodes.each.output | last"))
        return list(range(size))
