"""Makes this release's fixture of stored data: `python -m tests.stored.make`.

Run it just before a release. Once that is out, its two files never change.
"""

import json
import sys
import tempfile
from importlib.metadata import version
from pathlib import Path

from tests.stored import tools
from tests.stored.waits import ANSWER, MODEL_KEY, model, waits
from tests.support.cluster import Cluster
from tests.support.driving import Caller, ok
from tests.support.model_server import ModelServer
from tests.support.services import wait_until

HERE = Path(__file__).parent
FILE = b"An attachment, as it was uploaded."
# In 2020, so that timers which it sets are due whenever the fixture is opened.
_IN_THE_PAST = """
import time
now, began = time.time, time.time()
time.time = lambda: now() - began + 1_600_000_000
from editor.cli import main
main()
"""
_PYTHON = {"type": "python", "module": "tests.stored.tools"}
_CONFIG = {
    "providers": {"main": {"type": "openai-compatible", "config": {"baseUrl": "${MODEL_URL}", "apiKey": MODEL_KEY}}},
    "models": {"general": {"provider": "main", "config": {"model": "small"}}},
    "toolsets": {"stored": {"provider": _PYTHON, "policies": {"write": "allow"}}},
}


def make(archive, folder):
    """Returns what the archive holds, and what must come of it."""
    with ModelServer(model, key=MODEL_KEY) as scripted:
        env = {"MODEL_URL": scripted.url, "MAKING_THE_FIXTURE": "1", "FLOWYARD_RUNS_PER_WORKER": "1"}
        with Cluster("embedded", folder, env, program=[sys.executable, "-c", _IN_THE_PAST]) as cluster:
            server = Caller(cluster)
            _configure(cluster)
            contents = {"walk": _start_walk(server), "runs": _start_runs(server), **_other_things(server)}
            cluster.cli("backup", archive, "--force")
    return contents


def _configure(cluster):
    for name, entries in _CONFIG.items():
        (cluster.folder / f"{name}.yaml").write_text(json.dumps({"version": 1, name: entries}))
    cluster.cli("config", "apply", cluster.folder)


def _start_runs(server):
    runs, ledger = {}, server.cluster.folder / tools.LEDGER
    for name, wait in waits().items():
        wait.flow.document["name"] = name
        is_moving = name in ("running", "queued")
        run = server.start(wait.flow, {}, wait=0 if is_moving else 30)
        assert is_moving or run["status"] == "waiting", (name, run)
        if name == "quorum":
            ok(server.answer(server.requests(run)[0], "approve", api=server.cluster.api("second", "approver")))
        if name == "running":
            wait_until(lambda: ledger.read_text().count("hangs") == 2, "the write to be under way")
            ok(server.answer(server.requests(runs["answer-unread"])[0], "submit", value=ANSWER))
        runs[name] = {"id": run["id"], **{key: value for key, value in vars(wait).items() if key != "flow"}}
    return {name: run | {"events": [each["type"] for each in server.events(run)]} for name, run in runs.items()}


def _start_walk(server):
    playbook = {"kind": "playbook", "name": "walk", "steps": [{"id": "read", "type": "text", "content": "Read it."}]}
    ok(server.api.post("/workflows", json={"source": json.dumps(playbook)}))
    return ok(server.api.post("/playbooks/walk/walks", json={}))["id"]


def _other_things(server):
    hook = ok(server.api.put("/deployments/queued/triggers/hook", json={"type": "webhook"}))
    stored = ok(server.api.post("/files", files={"file": ("note.txt", FILE)}))
    return {"webhook": hook["address"].removeprefix(server.cluster.url), "file": stored["fileId"]}


if __name__ == "__main__":
    archive = HERE / f"{version('flowyard')}.zip"
    with tempfile.TemporaryDirectory(prefix="flowyard-") as scratch:
        contents = make(archive, Path(scratch))
    archive.chmod(0o644)
    archive.with_suffix(".json").write_text(json.dumps(contents) + "\n")
    print(f"Wrote {archive.name}, with {len(contents['runs'])} runs.")
