"""Forks, tests from runs, replays and moves, through the API and the commands of a real server in each mode."""

import json

import pytest

from runtime.building import expr
from tests.support.driving import entry, flow_with_tools, ok
from tests.support.model_server import ModelServer


@pytest.fixture(scope="module")
def model():
    with ModelServer(lambda request: "150") as model:
        yield model


@pytest.fixture(scope="module")
def environment(model):
    return {"OPENAI_BASE_URL": model.url}


def refund():
    """Its nodes, in order: think, note, large, review, pay, z."""
    flow = flow_with_tools().add("think", "agent-request", input="How much?", tools=[])
    flow.then("note", "tool-call", input=entry("noted")).then(
        "large", "condition", when=expr("nodes.think.output.reply | int > 100")
    )
    flow.then("review", "approval", route="true", input={"title": "Pay?"})
    flow.then("pay", "tool-call", route="approved", input=entry("paid")).then("z", "end", input="first")
    return flow.connect("large", "pay", route="false").connect("review", "z", route="declined")


def approved(server, run):
    ok(server.answer(server.requests(run)[0], "approve"))
    return server.at_rest(run)


def change(server, name, path, value):
    revision = ok(server.api.get(f"/workflows/{name}/draft"))["revision"]
    ok(
        server.api.patch(
            f"/workflows/{name}/draft",
            json={"revision": revision, "patch": [{"op": "add", "path": path, "value": value}]},
        )
    )


def command(server, *arguments):
    token = server.api.headers["Authorization"].split()[1]
    return server.cluster.cli(*arguments, check=False, env={"FLOWYARD_TOKEN": token})


def test_a_failed_run_is_retried_on_the_mended_draft_without_paying_again(server, ledger, model):
    flow = refund()
    flow.document["nodes"][4]["input"] = entry(expr("input.missing"))
    failed = approved(server, server.start(flow, ledger.input))
    asked = len(model.requests)
    change(server, failed["workflow"], "/nodes/4/input/arguments/note", "paid")

    fork = ok(server.api.post(f"/runs/{failed['id']}/fork?wait=30", json={"draft": True}))

    assert (failed["status"], fork["forkedFrom"], fork["test"]) == ("failed", failed["id"], True)
    assert [request["kind"] for request in server.requests(fork)] == ["consent"]
    assert approved(server, fork)["usage"]["inputTokens"] == 0
    assert (ledger.notes, len(model.requests)) == (["noted", "paid"], asked)


def test_a_fork_with_an_edited_output_stays_in_its_deployment(server, ledger):
    done = approved(server, server.start(refund(), ledger.input))
    think = next(event["seq"] for event in server.events(done) if event["type"] == "step.started")

    fork = json.loads(
        command(server, "runs", "fork", done["id"], "--step", think, "--output", '{"reply": "5"}', "--json").stdout
    )

    assert (fork["deployment"], fork["version"]) == (done["deployment"], 1)
    assert approved(server, approved(server, fork))["status"] == "completed"
    assert "review" not in {event["node"] for event in server.events(fork)}
    assert len({each["key"] for each in ledger.entries}) == 4
    assert server.api.post(f"/runs/{done['id']}/fork", json={"step": 1}).json()["code"] == "invalid-step"
    assert server.cluster.api("reader", "viewer").post(f"/runs/{done['id']}/fork").status_code == 403


def test_only_a_person_who_manages_a_deployment_may_edit_past_its_approval(server, ledger):
    run, editor = server.start(refund(), ledger.input), server.cluster.api("builder", "editor")
    agent = {"Authorization": f"Bearer {server.cluster.cli('token', 'create', 'operator', '--agent').stdout.strip()}"}
    review = [event["seq"] for event in server.events(run) if event["type"] == "step.started"][-1]
    path, edit = f"/runs/{run['id']}/fork", {"step": review, "route": "approved"}

    assert editor.post(path, json=edit).json()["code"] == "forbidden"
    assert server.api.post(path, json=edit, headers=agent).json()["code"] == "agent-token"
    assert [editor.post(path, json=body).status_code for body in ({}, edit | {"draft": True})] == [201, 201]


def test_a_draft_cannot_be_used_to_read_another_persons_context(server):
    run = server.start(flow_with_tools().add("z", "end"), context={"account": "private"})
    change(server, run["workflow"], "/nodes/0/input", expr("context"))

    fork = ok(server.cluster.api("builder", "editor").post(f"/runs/{run['id']}/fork?wait=30", json={"draft": True}))

    assert fork["output"] == {"user": "builder"}


def test_a_run_becomes_a_test_that_guards_publishing_and_runs_as_a_file(server, ledger, tmp_path):
    run = approved(server, server.start(refund(), ledger.input, context={"account": "private"}))
    name = run["workflow"]

    case = ok(server.api.post(f"/runs/{run['id']}/test"))

    assert (case["name"], case["notes"], "private" in case["source"]) == ("completed with ok", [], False)
    assert "1 passed, 0 failed, 6 of 6 nodes reached" in command(server, "workflows", "test", name).stdout
    (tmp_path / f"{name}.yaml").write_text(command(server, "workflows", "export", name).stdout)
    (tmp_path / f"{name}.test.yaml").write_text(command(server, "workflows", "export-tests", name).stdout)
    assert command(server, "test", tmp_path).returncode == 0

    change(server, name, "/nodes/2/when", False)
    refused = server.api.post(f"/workflows/{name}/versions").json()
    assert (refused["code"], refused["tests"][0]["failures"]) == (
        "tests-failed",
        ['visits of "review": expected 1, got 0'],
    )
    assert "tests failed" in ok(server.api.post(f"/workflows/{name}/versions", json={"despiteTests": True}))["message"]
    assert ledger.notes == ["noted", "paid"]


def test_a_runs_outputs_become_pins_for_the_next_test_run(server, ledger):
    run = approved(server, server.start(refund(), ledger.input))

    pinned = ok(server.api.post(f"/runs/{run['id']}/pins"))

    again = ok(server.api.post(f"/workflows/{run['workflow']}/runs?wait=30", json={"input": ledger.input}))
    assert (pinned["nodes"], again["output"], ledger.notes) == (
        ["think", "note", "review", "pay"],
        "first",
        ["noted", "paid"],
    )


def test_a_replay_stops_a_deploy_that_would_change_a_branch(server, ledger):
    run = approved(server, server.start(refund(), ledger.input))
    name = run["workflow"]
    change(server, name, "/nodes/2/when", expr("nodes.think.output.reply | int > 200"))
    ok(server.api.post(f"/workflows/{name}/versions"))

    stopped = command(server, "deployments", "promote", name, name, "--replay", 10, "--approve")

    assert (stopped.returncode, '"large" takes "false"' in stopped.stderr) == (1, True)
    assert (ok(server.api.get(f"/deployments/{name}"))["version"], ledger.notes) == (1, ["noted", "paid"])
    assert command(server, "deployments", "replay", name, "--version", 1).returncode == 0


def test_a_waiting_run_that_fits_is_moved_and_completes_with_nothing_done_twice(server, ledger):
    flow = refund()
    flow.document["nodes"][3]["input"] = {"title": expr("input.title")}
    name = server.deploy(flow)
    fits, does_not = (server.start(name, ledger.input | {"title": title}) for title in ("Pay?", "Other"))
    [request] = server.requests(fits)
    change(server, name, "/nodes/3/input/title", "Pay?")
    change(server, name, "/inputSchema", {"properties": {"added": {"default": "second"}}})
    change(server, name, "/nodes/5/input", expr("input.added"))
    version = ok(server.api.post(f"/workflows/{name}/versions"))
    ok(server.api.put(f"/deployments/{name}", json={"workflow": name, "approvedGrants": version["grants"]}))
    assert [each["moved"] for each in ok(server.api.get(f"/deployments/{name}/moves"))["items"]] == [False, False]

    moved, left = json.loads(command(server, "deployments", "move", name, "--json").stdout)["items"]

    assert (moved["moved"], left["moved"], left["misfit"]["node"]) == (True, False, "review")
    assert server.requests(fits) == [request]
    assert [(run["version"], run["output"]) for run in (approved(server, fits), approved(server, does_not))] == [
        (2, "second"),
        (1, "first"),
    ]
    assert ledger.notes == ["noted", "noted", "paid", "paid"]
