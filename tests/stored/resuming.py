"""Checking that a server which holds a fixture's data can take up every run in it."""

import hashlib
import json

import httpx2

from tests.stored import tools
from tests.stored.waits import ANSWER, SIGNAL
from tests.support.driving import ok
from tests.support.services import wait_until

DECISIONS = {"input": {"decision": "submit", "value": ANSWER}, "in-doubt": {"decision": "done", "value": ANSWER}}


def resume(server, name, run):
    def open_kinds():
        return sorted(each["kind"] for each in server.requests(run))

    wait_until(lambda: open_kinds() == run["requests"], f"the requests of {name}")
    for request in server.requests(run):
        if request["kind"] != "notice":
            ok(server.answer(request, **DECISIONS.get(request["kind"], {"decision": "approve"})))
    if run["signal"]:
        ok(server.api.post(f"/runs/{run['id']}/signals", json={"name": "go", "payload": SIGNAL}))
    ended = server.ended(run)
    # As text, so that the order of keys and the kind of each number count.
    assert (ended["status"], json.dumps(ended["output"])) == ("completed", json.dumps(run["output"])), (name, ended)
    assert [each["type"] for each in server.events(run)][: len(run["events"])] == run["events"]


def resume_all(server, contents):
    cluster, runs = server.cluster, contents["runs"]
    for name, run in runs.items():
        resume(server, name, run)
    written = (cluster.folder / tools.LEDGER).read_text().splitlines()
    assert sorted(written) == sorted(note for run in runs.values() for note in run["writes"])
    assert ok(server.api.post(f"/walks/{contents['walk']}/reports", json={"turn": 1}))["status"] == "completed"
    assert hashlib.sha256(server.api.get(f"/files/{contents['file']}").content).hexdigest() == contents["file"]
    assert ok(server.api.get("/deployments/queued/triggers/hook"))["address"].endswith(contents["webhook"])
    assert httpx2.post(f"{cluster.url}{contents['webhook']}", json={}, trust_env=False).is_success
