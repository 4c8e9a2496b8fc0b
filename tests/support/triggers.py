"""Setting triggers up on a real server, and small workflows for them to start."""

import json
import threading
from itertools import pairwise
from pathlib import Path
from types import SimpleNamespace
from uuid import uuid4

from runtime.language.yaml_text import parse_yaml
from tests.support.driving import Caller, ok
from tests.support.model_server import HttpError, Reply

DOMAIN = "flows.example.com"
FLOWYARD = f"flowyard@{DOMAIN}"
EXAMPLES = Path(__file__).parents[2] / "examples"
HELD = threading.Event()
"""The model's reply to "slowly" stops after its first piece until this is set."""


def echoing_model(request):
    """The rewriter wraps what it is given. The other says how many messages of the user's it has."""
    said = [message["content"] for message in request["messages"] if message["role"] == "user"]
    if "break" in said[-1]:
        return HttpError(400, "a private detail")
    if request["model"] == "rewriter":
        return Reply(f"**Final** reply to turn {said[-1].split()[1]}.", hold=HELD if "slowly" in said[-1] else None)
    return f"Draft {len(said)} for {said[-1]}"


def workflow(*nodes, output=None, **fields):
    """The nodes in a row, then an end that gives `output`, by default the input."""
    nodes = [*nodes, {"id": "done", "type": "end", "input": {"expr": output or "input"}}]
    connections = [{"from": one["id"], "to": two["id"]} for one, two in pairwise(nodes)]
    return {"start": nodes[0]["id"], "nodes": nodes, "connections": connections, **fields}


def example(name):
    return parse_yaml((EXAMPLES / f"{name}.yaml").read_text()).data


class Rig(Caller):
    def __init__(self, cluster, smtp_port=None):
        super().__init__(cluster)
        self.smtp_port = smtp_port

    def configure(self, model_url):
        folder = self.cluster.folder / "trigger-config"
        folder.mkdir(exist_ok=True)
        files = {
            "providers": {"scripted": {"type": "openai-compatible", "config": {"baseUrl": model_url}}},
            "models": {role: {"provider": "scripted", "config": {"model": role}} for role in ("general", "rewriter")},
            "toolsets": {"std": {"policies": {"send_mail": "allow"}}},
        }
        for name, entries in files.items():
            (folder / f"{name}.yaml").write_text(json.dumps({"version": 1, name: entries}))
        self.cluster.cli("config", "apply", folder)
        return self

    def deployed(self, document, name=None):
        document = document | {"name": name or f"flow-{uuid4().hex[:8]}"}
        return self.deploy(SimpleNamespace(document=document))

    def trigger(self, document, trigger="main", **settings):
        """`document` may be the name of a deployment."""
        deployment = document if isinstance(document, str) else self.deployed(document)
        return ok(self.api.put(f"/deployments/{deployment}/triggers/{trigger}", json=settings))

    def pause(self, trigger, paused=True):
        ok(self.api.patch(f"/deployments/{trigger['deployment']}", json={"paused": paused}))

    def path_of(self, trigger):
        return f"/deployments/{trigger['deployment']}/triggers/{trigger['name']}"

    def deliveries(self, trigger):
        """Oldest first."""
        return ok(self.api.get(f"{self.path_of(trigger)}/deliveries"))["items"][::-1]

    def statuses(self, trigger):
        return [delivery["status"] for delivery in self.deliveries(trigger)]

    def runs(self, trigger):
        """Oldest first."""
        return ok(self.api.get("/runs", params={"workflow": trigger["deployment"]}))["items"][::-1]

    def output(self, run_id):
        return self.ended({"id": run_id})["output"]
