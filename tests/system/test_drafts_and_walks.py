"""What depends on the database or on the channel layer, in both modes."""

import json
from concurrent.futures import ThreadPoolExecutor
from uuid import uuid4

import pytest
from websockets.exceptions import InvalidStatus

from tests.support.documents import child, document, put
from tests.support.driving import ok
from tests.support.playbooks import EXAMPLE, retrying


def create(server, data):
    return ok(server.api.post("/workflows", json={"source": json.dumps(data)}))


@pytest.fixture
def api(server):
    return server.cluster.api()


def start_walk(api, name, **body):
    api.post("/workflows", json={"source": json.dumps(retrying(name))}).raise_for_status()
    return api.post(f"/playbooks/{name}/walks", json=body).raise_for_status().json()["id"]


def test_a_drafts_socket_tells_of_each_change(server):
    draft = create(server, document("watched"))
    standing = {"name": "watched", "revision": 1, "archived": False, "deleted": False}
    changes = [
        ("PATCH", "/workflows/watched/draft", {"revision": 1, "patch": [put("/title", "New")]}, {"revision": 2}),
        ("PATCH", "/workflows/watched", {"name": "renamed"}, {"name": "renamed", "revision": 3}),
        ("PATCH", "/workflows/renamed", {"archived": True}, {"archived": True}),
        ("DELETE", "/workflows/renamed", None, {"deleted": True}),
    ]
    with server.socket(f"/ws/drafts/{draft['id']}") as socket:
        assert json.loads(socket.recv(30)) == standing
        for method, path, body, news in changes:
            server.api.request(method, path, json=body).raise_for_status()
            standing |= news
            assert json.loads(socket.recv(30)) == standing
    with pytest.raises(InvalidStatus):
        server.socket(f"/ws/drafts/{uuid4()}")


def test_searching_and_finding_callers_are_the_same_on_each_database(server):
    create(server, document("found", title="Ünï\0code", categories=["Émail"]))
    create(server, document("caller", child("found")))

    found = ok(server.api.get("/workflows", params={"q": "UNI\0", "category": "email", "sort": "updated"}))

    assert [item["name"] for item in found["items"]] == ["found"]
    assert {"name": "Émail", "count": 1} in ok(server.api.get("/categories"))["items"]
    assert server.api.patch("/workflows/found", json={"name": "lost"}).json()["callers"] == ["caller"]


def test_of_racing_reports_one_counts_and_the_walk_outlives_a_crash(server, api):
    walk = start_walk(api, "raced", input="a flaky login")
    with ThreadPoolExecutor(8) as pool:
        replies = list(pool.map(lambda n: api.post(f"/walks/{walk}/reports", json={"turn": 1, "result": n}), range(8)))
    assert sorted(reply.status_code for reply in replies) == [200] + [409] * 7

    server.cluster.kill()
    server.cluster.start()

    assert api.get(f"/walks/{walk}").json()["step"]["id"] == "works"
    api.post(f"/walks/{walk}/reports", json={"turn": 2, "branch": True})
    api.post(f"/walks/{walk}/reports", json={"turn": 3, "result": "shipped"})
    (run,) = api.get("/runs", params={"workflow": "raced", "outcome": "ok", "q": "flaky shipped"}).json()["items"]
    assert (run["id"], run["kind"], run["status"]) == (walk, "playbook", "completed")
    events = api.get(f"/runs/{walk}/events").json()["items"]
    assert replies[events[3]["output"]].status_code == 200
    assert len(events) == 11


def test_a_walk_is_cancelled_and_deleted_as_a_run_but_never_executed_as_one(api):
    walk = start_walk(api, "cancelled")
    only_for_workflows = [
        api.post("/workflows/cancelled/runs", json={}),
        api.post(f"/runs/{walk}/signals", json={"name": "go"}),
        api.post(f"/runs/{walk}/fork", json={}),
        api.get(f"/runs/{walk}/state"),
    ]
    assert [reply.json()["code"] for reply in only_for_workflows] == ["is-playbook"] * 4

    assert api.post(f"/runs/{walk}/cancel").json()["status"] == "cancelled"

    assert api.post(f"/walks/{walk}/reports", json={"turn": 1}).json()["code"] == "run-ended"
    assert api.get(f"/runs/{walk}/events").json()["items"][-1]["type"] == "run.cancelled"
    assert api.delete(f"/runs/{walk}").status_code == 204


@pytest.mark.parametrize("mode", ["embedded"], indirect=True)
def test_the_command_line_imports_and_walks_a_playbook_but_does_not_run_it(server, api):
    def cli(*arguments, **options):
        token = api.headers["Authorization"].removeprefix("Bearer ")
        return server.cluster.cli(*arguments, env={"FLOWYARD_TOKEN": token}, **options)

    assert "is-playbook" in cli("run", EXAMPLE, check=False).stderr
    assert "cannot be deployed" in cli("deploy", EXAMPLE, "--name", "x", check=False).stderr
    cli("workflows", "import", EXAMPLE)
    walk = json.loads(cli("playbooks", "walk", "fix-reported-defect", "--json").stdout)["id"]

    assert f"report {walk} 2 --true | --false" in cli("playbooks", "report", walk, 1, "--result", "Read it.").stdout
    assert "Ask the reporter" in cli("playbooks", "report", walk, 2, "--false").stdout
