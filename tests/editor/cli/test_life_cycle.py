"""A workflow kept in a file, taken through its whole life by commands against a real server."""

import json
import subprocess

import pytest

from runtime.building import Flow, expr
from tests.support.cluster import Cluster


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Cluster("embedded", tmp_path_factory.mktemp("server")) as cluster:
        cluster.env["FLOWYARD_TOKEN"] = cluster.api().headers["Authorization"].split()[1]
        yield cluster


def given(server, *arguments):
    return json.loads(server.cli(*arguments, "--json", check=False).stdout)


def saved(server, flow):
    (path := server.folder / f"{flow.document['name']}.yaml").write_text(json.dumps(flow.document))
    return path


def greeting(word):
    flow = Flow("greet", inputSchema={"type": "object", "required": ["name"]})
    return flow.add("z", "end", input=expr(f"'{word}, ' ~ input.name"))


def test_a_file_is_deployed_run_compared_rolled_back_and_removed(server):
    server.cli("deploy", saved(server, greeting("Hello")), "--name", "live", "-m", "Say hello")
    server.cli("workflows", "import", saved(server, greeting("Goodbye")))
    server.cli("workflows", "publish", "greet", "-m", "Say \x1b[2Jgoodbye")
    server.cli("deployments", "promote", "live", "greet")
    start = ("runs", "start", "live", "--input", '{"name": "Ada"}')
    assert "Goodbye, Ada" in server.cli(*start).stdout
    history = server.cli("workflows", "versions", "greet").stdout
    assert ("Say hello" in history, "\x1b" in history) == (True, False)
    assert [
        line[0] for line in server.cli("workflows", "diff", "greet", 1, 2).stdout.splitlines() if "input.name" in line
    ] == ["-", "+"]

    server.cli("deployments", "rollback", "live")
    run = given(server, *start)
    assert (run["output"], run["version"]) == ("Hello, Ada", 1)
    assert "run.completed" in server.cli("runs", "trace", run["id"]).stdout
    assert [each["version"] for each in given(server, "runs", "list", "--deployment", "live")["items"]] == [1, 2]

    assert len(given(server, "runs", "list", "--search", "goodbye", "--since", "2020-01-01")["items"]) == 1

    server.cli("deployments", "pause", "live")
    assert given(server, *start)["code"] == "paused"
    server.cli("deployments", "resume", "live")
    refused = server.cli("runs", "start", "live", check=False)
    assert (refused.returncode, "name" in refused.stderr) == (1, True)

    server.cli("workflows", "restore", "greet", 1)
    assert given(server, "workflows", "export", "greet") == greeting("Hello").document
    for family, name in (("runs", run["id"]), ("deployments", "live"), ("workflows", "greet")):
        server.cli(family, "delete", name)
        assert name not in server.cli(family).stdout


def test_a_run_is_watched_through_an_answer_a_restart_and_a_signal(server):
    flow = (
        Flow("patient").add("ask", "user-input", input={"title": "Which day?"}).then("go", "await-signal", signal="go")
    )
    server.cli(
        "deploy",
        saved(server, flow.then("z", "end", input=expr("[nodes.ask.output, nodes.go.output]"))),
        "--name",
        "patient",
    )
    started = server.cli("runs", "start", "patient", "--json", check=False)
    run = json.loads(started.stdout)["id"]
    assert started.returncode == 3
    command = [*server.program, "runs", "watch", run, "--json"]

    with subprocess.Popen(
        command, env=server.env, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
    ) as watcher:
        try:
            assert "Which day?" in watcher.stderr.readline()
            [request] = given(server, "inbox")["items"]
            assert "Which day?" in server.cli("inbox", "inspect", request["id"]).stdout
            server.cli("inbox", "answer", request["id"], "submit", "--value", '"Monday"')
            assert "Monday" in watcher.stderr.readline()
            server.kill()
            server.start()
            server.cli("runs", "signal", run, "go", "--payload", "7")
            result, steps = watcher.communicate(timeout=60)
        finally:
            watcher.kill()

    assert (watcher.returncode, json.loads(result)["output"]) == (0, ["Monday", 7])
    assert "Which day?" not in steps


def test_a_token_is_made_with_scopes_listed_and_revoked(server):
    made = given(server, "token", "create", "operator", "--scope", "read", "--expires", "30d", "--label", "dashboard")
    assert server.cli("workflows", env={"FLOWYARD_TOKEN": made["token"]}).returncode == 0
    listed = given(server, "token", "list")["items"][-1]
    assert (listed["label"], listed["scopes"], bool(listed["expiresAt"])) == ("dashboard", ["read"], True)

    server.cli("token", "revoke", made["id"])

    assert "revoked" in server.cli("workflows", env={"FLOWYARD_TOKEN": made["token"]}, check=False).stderr
