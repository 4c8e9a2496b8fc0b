"""The inbox on a real server in each mode, with its scheduler."""

import csv
import json
from concurrent.futures import ThreadPoolExecutor

from runtime.building import Flow, expr
from tests.support.driving import entry, flow_with_tools, ok
from tests.support.services import wait_until


def asking(**fields):
    flow = flow_with_tools().add("review", "approval", input={"title": "Go?"}, **fields)
    flow.then("yes", "end", route="approved", input="yes").add("no", "end", input="no")
    return flow.connect("review", "no", route="declined")


def test_answers_that_arrive_together_strand_no_run_and_repeat_no_write(server, ledger):
    body = Flow().add("pay", "tool-call", input=entry(expr("item | string"), "risky"))
    name = server.deploy(flow_with_tools().add("each", "map", items=expr("input.items"), concurrency=12, body=body))
    runs = [server.start(name, ledger.input | {"items": list(range(first, first + 12))}) for first in (0, 12, 24)]
    answers = [{"id": each["id"], "decision": "approve"} for run in runs for each in server.requests(run)]
    # Everyone answers everything, starting from a different place.
    orders = [answers[start:] + answers[:start] for start in range(0, 36, 9)] + [answers[::-1]]

    with ThreadPoolExecutor(len(orders)) as people:
        replies = list(people.map(lambda order: ok(server.api.post("/inbox/answers", json={"answers": order})), orders))

    codes = [result["code"] for reply in replies for result in reply["results"]]
    assert (codes.count(None), set(codes)) == (36, {None, "already-answered"})
    assert [server.at_rest(run)["status"] for run in runs] == ["completed"] * 3
    assert sorted(map(int, ledger.notes)) == list(range(36))
    assert len(ok(server.api.get("/inbox/history", params={"workflow": name}))["items"]) == 36


def test_what_led_here_follows_the_requests_own_item(server):
    body = Flow().add("double", "set", label="Double it", input=expr("item * 2")).then("ask", "user-input")
    body.then("keep", "end", label="Keep the answer")
    flow = flow_with_tools().add("first", "set", input="x" * 5000).then("each", "map", items=[1, 2], body=body)
    run = server.start(flow, {"order": 7})

    background = ok(server.api.get(f"/inbox/{server.requests(run)[0]['id']}/background"))

    assert [(step["label"], step["value"]) for step in background["steps"]] == [
        ("first", "x" * 4000 + "…"),
        ("each", {"item": 1, "index": 0}),
        ("Double it", 2),
    ]
    assert (background["startedBy"], background["input"]) == ("operator", {"order": 7})
    assert background["next"] == {"next": ["Keep the answer"]}


def test_a_time_out_takes_its_route_and_enters_the_history(server):
    flow = asking(timeout="0.2s").add("late", "end", input="late").connect("review", "late", route="timeout")

    run = server.ended(server.start(flow))

    assert run["output"] == "late"
    assert [each["action"] for each in ok(server.api.get(f"/inbox/history?run={run['id']}"))["items"]] == ["expire"]


def test_the_commands_search_discuss_answer_and_export(server):
    name = server.deploy(asking(assignees="admin"))
    runs = [server.start(name) for _ in range(2)]
    token = {"FLOWYARD_TOKEN": server.api.headers["Authorization"].split()[1]}

    def inbox(*arguments, **options):
        return server.cluster.cli("inbox", *arguments, env=token, **options)

    listed = inbox("list", "--view", "groups", "--search", "GO", "--workflow", name, "--json").stdout
    first, second = (request["id"] for request in json.loads(listed)["items"])
    inbox("comment", first, "=Checked")
    assert "now for operator" in inbox("reassign", first, "operator").stdout
    assert "=Checked" in inbox("inspect", first).stdout
    many = inbox("answer-many", "decline", first, second, first, check=False)

    assert (many.returncode, "operator has already answered" in many.stdout) == (1, True)
    wait_until(lambda: [server.at_rest(run)["output"] for run in runs] == ["no", "no"], "both runs to end")
    lines = list(csv.DictReader(inbox("export", "--workflow", name).stdout.splitlines()))
    assert [line["action"] for line in lines] == ["comment", "reassign", "decline", "decline"]
    assert lines[0]["comment"] == "'=Checked"
