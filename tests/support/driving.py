"""Using a real server the way an outside program does."""

import json
from itertools import count
from pathlib import Path

from websockets.sync.client import connect

from runtime.building import Flow, expr
from tests.support.services import wait_until

TOOLS = Path(__file__).parents[1] / "system"
_numbers = count(1)


def flow_with_tools(**fields):
    tools = [{"tool": "ledger/write"}, {"tool": "ledger/risky"}]
    return Flow(f"flow-{next(_numbers)}", **{"permissions": {"tools": tools}} | fields)


def entry(note, tool="write", **more):
    """A tool-call's input. The run's input names the ledger."""
    return {"tool": f"ledger/{tool}", "arguments": {"ledger": expr("input.ledger"), "note": note, **more}}


def held_write(**fields):
    flow = flow_with_tools().add("before", "tool-call", input=entry("before"))
    flow.then("held", "tool-call", input=entry("held", hold=True), **fields).then(
        "after", "tool-call", input=entry("after")
    )
    return flow.then("z", "end", input=expr("nodes.held.output"))


class Ledger:
    def __init__(self, folder):
        self.path = folder / "ledger.jsonl"
        self.path.touch()
        self.input = {"ledger": str(self.path)}

    @property
    def entries(self):
        return [json.loads(line) for line in self.path.read_text().splitlines()]

    @property
    def notes(self):
        return [each["note"] for each in self.entries]

    def wait_for(self, note):
        wait_until(lambda: note in self.notes, f"the write of {note}")

    def release(self):
        Path(f"{self.path}.release").touch()


def ok(response):
    assert response.is_success, response.text
    return response.json()


class Caller:
    def __init__(self, cluster):
        self.cluster = cluster
        self.api = cluster.api()

    def configure_ledger(self, policy="allow"):
        provider = {"type": "python", "path": str(TOOLS), "module": "ledger_tools", "registry": "registry"}
        folder = self.cluster.folder / "config"
        folder.mkdir(exist_ok=True)
        toolsets = {"ledger": {"provider": provider, "policies": {"write": policy}}}
        (folder / "toolsets.yaml").write_text(json.dumps({"version": 1, "toolsets": toolsets}))
        self.cluster.cli("config", "apply", folder)
        return self

    def publish(self, flow):
        name = ok(self.api.post("/workflows", json={"source": json.dumps(flow.document)}))["name"]
        return ok(self.api.post(f"/workflows/{name}/versions"))

    def deploy(self, flow):
        version = self.publish(flow)
        wanted = {"workflow": version["workflow"], "version": version["number"], "approvedGrants": version["grants"]}
        return ok(self.api.put(f"/deployments/{version['workflow']}", json=wanted))["name"]

    def start(self, flow, given=None, *, wait=30, **body):
        name = flow if isinstance(flow, str) else self.deploy(flow)
        return ok(self.api.post(f"/deployments/{name}/runs", params={"wait": wait}, json={"input": given, **body}))

    def at_rest(self, run):
        return ok(self.api.get(f"/runs/{run['id']}", params={"wait": 45}))

    def ended(self, run):
        wait_until(lambda: self.at_rest(run)["endedAt"], "the run to end")
        return self.at_rest(run)

    def requests(self, run):
        return ok(self.api.get("/inbox", params={"run": run["id"]}))["items"]

    def answer(self, request, decision, *, api=None, **fields):
        return (api or self.api).post(f"/inbox/{request['id']}/answer", json={"decision": decision, **fields})

    def events(self, run):
        events, cursor = [], 0
        while cursor is not None:
            page = ok(self.api.get(f"/runs/{run['id']}/events", params={"cursor": cursor}))
            events, cursor = events + page["items"], page["next"]
        return events

    def socket(self, path, **headers):
        headers = headers or {"Authorization": self.api.headers["Authorization"]}
        return connect(
            f"ws://127.0.0.1:{self.cluster.port}{path}", additional_headers=headers, proxy=None, max_size=None
        )
