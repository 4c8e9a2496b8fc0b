"""A cluster, with the mix deployed on it."""

import json
import subprocess
import sys
from pathlib import Path

from tests.chaos.ledger import SENDER
from tests.chaos.workflows import workflows
from tests.support.cluster import Cluster
from tests.support.driving import Caller, ok

HERE = Path(__file__).parent
PARTS = {
    "embedded": ("serve",),
    "distributed": ("web", "web-2", "worker", "worker-2", "worker-3", "scheduler", "scheduler-2"),
}
CONCURRENCY_LIMIT = 5


def cluster_for(plan, folder):
    env = {"FLOWYARD_LEASE_SECONDS": str(plan.lease), "FLOWYARD_ALLOWED_NETWORKS": "127.0.0.1/32"}
    env |= {"CHAOS_SENDER": "set-up", "CHAOS_BREAK_FENCE": "yes" if plan.break_fence else ""}
    return Cluster(plan.mode, folder, env, program=[sys.executable, str(HERE / "program.py")], parts=())


def install(cluster, ledger_host, model_url):
    caller = Caller(cluster)
    _configure(cluster, ledger_host, model_url)
    for flow in workflows(ledger_host):
        caller.deploy(flow)
    ok(caller.api.patch("/deployments/limited", json={"concurrency": CONCURRENCY_LIMIT}))


def _configure(cluster, ledger_host, model_url):
    provider = {"type": "mcp-streamable-http", "endpointUrl": f"http://{ledger_host}/mcp"}
    provider["headers"] = {SENDER: "${CHAOS_SENDER}"}
    policies = {"write": "allow", "look": "allow", "pay": "ask"}
    files = {
        "toolsets": {"ledger": {"provider": provider, "policies": policies, "reads": ["look"]}},
        "providers": {"scripted": {"type": "openai-compatible", "config": {"baseUrl": model_url}}},
        "models": {"general": {"provider": "scripted", "config": {"model": "small"}}},
    }
    (folder := cluster.folder / "config").mkdir()
    for name, entries in files.items():
        (folder / f"{name}.yaml").write_text(json.dumps({"version": 1, name: entries}))
    cluster.cli("config", "apply", folder)


def seed(cluster, **wanted):
    token = cluster.api().headers["Authorization"].removeprefix("Bearer ")
    given = json.dumps(wanted | {"token": token})
    subprocess.run([sys.executable, HERE / "seeding.py"], input=given, text=True, env=cluster.env, check=True)
