"""Running part of a draft, and the data and previews that come of it."""

import json

import pytest

from runtime.building import expr
from tests.support.checking import document, graph
from tests.support.driving import entry, ok

TOOLS = {"tools": [{"tool": "ledger/write"}, {"tool": "ledger/risky"}]}


def write(note, tool="write"):
    return {"type": "tool-call", "input": entry(note, tool)}


class Draft:
    def __init__(self, server, name, ledger, nodes, links, top):
        self.server, self.api, self.ledger, self.url = server, server.api, ledger, f"/workflows/{name}"
        source = json.dumps(document(nodes, links, name=name, permissions=TOOLS, **top))
        ok(self.api.post("/workflows", json={"source": source}))

    def put(self, path, value):
        change = {"revision": ok(self.api.get(f"{self.url}/draft"))["revision"]}
        ok(self.api.patch(f"{self.url}/draft", json=change | {"patch": [{"op": "add", "path": path, "value": value}]}))

    def run(self, **body):
        return ok(self.api.post(f"{self.url}/runs?wait=30", json={"input": self.ledger.input, **body}))

    def ask(self, node, extent, **body):
        return self.api.post(f"{self.url}/nodes/{node}/runs?wait=30", json={"extent": extent, **body})

    def up_to(self, node):
        return ok(self.ask(node, "up-to", input=self.ledger.input))

    def step(self, node, **body):
        return ok(self.ask(node, "step", **body))

    def data(self, node):
        return ok(self.api.get(f"{self.url}/nodes/{node}/data"))

    def preview(self, node, source, **body):
        shown = ok(self.api.post(f"{self.url}/nodes/{node}/preview", json={"value": expr(source), **body}))
        return shown["error"] or shown["text"]

    def decide(self, run, decision, **fields):
        (request,) = self.server.requests(run)
        ok(self.server.answer(request, decision, **fields))
        return self.server.at_rest(run)


@pytest.fixture
def draft(server, ledger, request):
    name = request.node.originalname.replace("_", "-")[:90]
    return lambda nodes, links="", **top: Draft(server, name, ledger, nodes, links, top)


def test_running_up_to_a_node_runs_nothing_after_or_beside_it_though_the_rest_is_unfinished(draft, ledger):
    nodes = {"a": write("a"), "b": write("b"), "beside": write("beside"), "c": {"type": "condition"}}
    run = draft(nodes, "a>b a>beside b>c", outcomes=["done"]).up_to("b")
    assert (run["status"], run["output"], ledger.notes) == ("completed", {"note": "b"}, ["a", "b"])


def test_the_nodes_before_an_unfinished_one_run_and_give_it_data(draft, ledger):
    body = graph({"if": {"type": "condition"}, "z": {"type": "end"}}, "if:true>z")
    flow = draft({"a": write("a"), "each": {"type": "map", "items": [7], "body": body}}, "a>each")
    assert flow.ask("if", "up-to", input=ledger.input).status_code == 422
    assert ok(flow.ask("if", "before", input=ledger.input))["status"] == "completed"
    assert (flow.preview("if", "nodes.a.output.note ~ item"), flow.data("if")["last"]) == ("a7", None)
    assert (ok(flow.ask("a", "before", input=ledger.input))["status"], ledger.notes) == ("completed", ["a"])


def test_a_run_that_turns_away_from_the_node_stops_there(draft, ledger):
    nodes = {"if": {"type": "condition", "when": False}, "yes": write("yes"), "no": write("no")}
    flow = draft(nodes, "if:true>yes if:false>no")
    assert (flow.up_to("yes")["status"], ledger.notes) == ("completed", [])
    assert flow.ask("yes", "step").json()["code"] == "not-reached"


def test_an_error_in_what_would_run_or_a_node_that_nothing_leads_to_is_refused(draft):
    flow = draft({"a": {"input": expr("1 +")}, "b": {}, "alone": {}}, "a>b")
    assert [flow.ask(node, "up-to").status_code for node in ("b", "alone", "absent")] == [422, 409, 404]


def test_a_step_runs_on_recorded_outputs_and_state_and_repeats_no_write(draft, ledger):
    nodes = {"a": write("a") | {"write": {"notes": "one"}}, "b": {}, "c": write(expr("nodes.b.output"))}
    flow = draft(nodes, "a>b b>c", stateSchema={"properties": {"notes": {"default": [], "reducer": "append"}}})
    flow.up_to("a")
    flow.put("/nodes/1/input", expr("nodes.a.output.note ~ state.notes | join"))

    assert flow.step("b")["output"] == "aone"
    assert flow.step("c")["output"] == {"note": "aone"}
    assert ledger.notes == ["a", "aone"]


def test_a_step_sees_an_edited_pin_and_ignores_its_own(draft, ledger):
    flow = draft({"a": write("a"), "b": {"input": expr("nodes.a.output.note")}}, "a>b")
    flow.put("/pins", {"a": {"steps": [{"output": {"note": "edited"}}]}, "b": {"steps": [{"output": "stale"}]}})
    assert (flow.step("b")["output"], ledger.notes) == ("edited", [])


def test_a_step_on_an_error_route_sees_the_error_and_a_join_its_arrivals(draft):
    nodes = {"a": {}, "bad": {"input": expr("input.absent")}, "b": {"input": expr("nodes.bad.error.code")}}
    flow = draft(nodes | {"c": {"input": 1}, "j": {"type": "join"}}, "a>bad a>c bad:error>b b>j c>j")
    flow.run()
    assert flow.step("b")["output"] == "expression"
    assert flow.step("j")["output"] == {"b": "expression", "c": 1}


def test_a_step_in_a_body_runs_once_for_the_chosen_item(server, draft, ledger):
    body = graph({"w": write(expr("item")), "say": {"input": expr("nodes.w.output.note ~ index")}}, "w>say")
    flow = draft({"each": {"type": "map", "items": ["x", "y"], "concurrency": 1, "body": body}, "z": {}}, "each>z")
    run = flow.run()
    first = next(event["seq"] for event in server.events(run) if event["node"] == "say")

    assert flow.step("say")["output"] == "y1"
    assert flow.step("say", run=run["id"], step=first)["output"] == "x0"
    assert ledger.notes == ["x", "y"]
    assert flow.data("z")["run"] == run["id"]


def test_running_up_to_a_node_in_a_loop_makes_one_pass(draft, ledger):
    body = graph({"w": write("w"), "after": write("after")}, "w>after")
    run = draft({"again": {"type": "loop", "while": True, "body": body}}).up_to("w")
    assert (run["status"], ledger.notes) == ("completed", ["w"])


def test_a_write_behind_an_approval_is_approved_again_by_the_same_people(server, draft, ledger):
    nodes = {"ok": {"type": "approval", "assignees": ["operator"]}, "pay": write("pay"), "no": {"type": "end"}}
    flow = draft(nodes, "ok:approved>pay ok:declined>no")
    flow.decide(flow.run(), "approve")

    assert flow.decide(flow.step("pay"), "decline")["outcome"] == "declined"
    again = flow.step("pay")
    assert (server.requests(again)[0]["assignees"], ledger.notes) == (["operator"], ["pay"])
    flow.decide(again, "approve", arguments=ledger.input | {"note": "edited"})
    assert ledger.notes == ["pay", "edited"]


def test_a_step_asks_for_consent_every_time(draft, ledger):
    flow = draft({"risk": write("risk", "risky")})
    flow.decide(flow.up_to("risk"), "approve")
    assert (flow.step("risk")["status"], ledger.notes) == ("waiting", ["risk"])


def test_a_preview_sees_what_its_field_would_and_never_the_runs_context(draft):
    body = graph({"next": {"type": "end", "input": expr("carry + 1")}})
    loop = {"type": "loop", "input": expr("nodes.a.output"), "while": expr("result < 3"), "body": body}
    flow = draft({"a": {"input": 1}, "count": loop, "z": {}}, "a>count count>z")
    flow.run(context={"secret": "s"})

    assert flow.preview("count", "[result, carry, iteration]", field="while") == "[3, 2, 1]"
    assert flow.preview("count", "output.iterations", field="write") == "2"
    assert 'nothing named "result"' in flow.preview("count", "result")
    assert flow.preview("z", "context") == '{"user": "operator"}'
    assert flow.data("count")["names"]["nodes"].keys() == {"a"}
