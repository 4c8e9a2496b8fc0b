"""Each repair, applied, removes its problem."""

import jsonpatch
import pytest
from hypothesis import given

from runtime.checker import Catalogue, check
from runtime.checker.codes import CODES
from runtime.language.yaml_text import parse_yaml
from runtime.ports import ToolInfo
from tests.runtime.checker.test_checker_properties import workflows
from tests.support.checking import closed, document, graph
from tests.support.engine import Run, World, says
from tests.support.garbage import damaged, seeded

SHOP = Catalogue({"shop/pay": ToolInfo("shop/pay", policy="allow")})
MAY_PAY = {"tools": [{"id": "pay", "tool": "shop/pay"}], "hosts": ["example.com"]}
PAY = {"type": "tool-call", "input": {"tool": "pay", "arguments": {"to": {"expr": "nodes.model.output.reply"}}}}
MODEL = {"type": "agent-request", "input": "Who?", "tools": []}


def example(code):
    return parse_yaml(CODES[code].example).data


def reading(source, form="expr", **top):
    return document({"a-b": {"input": {"total": 1, "unit-price": 2}}, "z": {"input": {form: source}}}, "a-b>z", **top)


CASES = [
    (example("unknown-field"), ['Change "inptu" to "input"', 'Remove "inptu"']),
    (example("duplicate-id"), ['Rename it to "a_2"']),
    (example("unknown-node"), ['Change "dome" to "done"', "Remove the connection"]),
    (example("unknown-route"), ['Change "eror" to "error"', "Remove the connection"]),
    (example("unknown-type"), ['Change "aproval" to "approval"']),
    (example("unconnected-route"), ['End the "declined" route']),
    (example("unknown-outcome"), ['Change "refund" to "refunded"', 'Add the outcome "refund"']),
    (example("unknown-state-key"), ['Change "note" to "notes"', 'Add "note" to the state']),
    (example("bad-expression"), ['Change "lenght" to "length"']),
    (example("unknown-path"), ['Change "totl" to "total"']),
    (example("tool-not-permitted"), ['Permit "shop/refund"']),
    (example("host-not-permitted"), ["Permit example.com"]),
    (example("maybe-undefined"), ["Use null when it has not run"]),
    (example("unguarded-write"), ["Insert an approval"]),
    (document("a: {type: approval, title: Hi}"), ['Move it under "input"', 'Remove "title"']),
    (document("a: {type: tool-call, input: {tool: pay}}"), ['Permit "shop/pay"']),
    (document("{a: {type: condition, when: input.total > 1}, b: {}}", "a:true>b a:false>b"), ["Make it an expression"]),
    (document("a: {type: user-input, input: {titel: Hi}}"), ['Change "titel" to "title"', 'Remove "titel"']),
    (reading("state.count"), ['Add "count" to the state']),
    (reading("state.n + 1", stateSchema={"properties": {"n": {"type": "number"}}}), ['Give "n" an empty default']),
    (reading("nodes.a-b.output"), ["""Change "nodes.a-b" to "nodes['a-b']\""""]),
    (reading("nodes['a-b'].output.unit_price"), ['Change "unit_price" to "unit-price"']),
    (reading("city ~ '!'", inputSchema=closed(city="string")), ['Change "city" to "input.city"']),
    (reading("totl: {{ nodes['a-b'].output.totl }}", "template"), ['Change "totl" to "total"']),
    (reading("input.totl + nodes['a-b'].output.totl"), []),
    (document({"model": MODEL | {"tools": ["pay"]}}, permissions=MAY_PAY), ["Ask before each call"]),
    (
        document({"model": MODEL, "pay": PAY}, "model>pay", permissions=MAY_PAY),
        ["Insert an approval", "Ask before each call"],
    ),
]


@pytest.mark.parametrize(("written", "titles"), CASES)
def test_each_repair_removes_its_problem(written, titles):
    problem = check(written, catalogue=SHOP)[0]
    assert [repair.title for repair in problem.repairs] == titles
    for repair in problem.repairs:
        left = check(jsonpatch.apply_patch(written, repair.patch), catalogue=SHOP)
        assert problem.code not in [each.code for each in left], repair.title


@pytest.mark.parametrize("code", ["unconnected-route", "unguarded-write"])
def test_the_nodes_that_a_repair_adds_have_labels(code):
    written = example(code)
    mended = jsonpatch.apply_patch(written, check(written)[0].repairs[0].patch)
    added = mended["nodes"][len(written["nodes"]) :]
    assert added
    assert all(node.get("label") for node in added)


def test_respelling_leaves_a_templates_own_text_alone():
    written = reading("totl: {{ nodes['a-b'].output.totl }}", "template")
    mended = jsonpatch.apply_patch(written, check(written)[0].repairs[0].patch)
    assert mended["nodes"][1]["input"] == {"template": "totl: {{ nodes['a-b'].output.total }}"}


@seeded(300)
@given(damaged(workflows))
def test_every_repair_of_a_damaged_document_can_be_applied_and_changes_it(written):
    for problem in check(written):
        for repair in problem.repairs:
            assert jsonpatch.apply_patch(written, repair.patch) != written


def test_without_a_catalogue_the_warning_says_why_a_tool_counts_as_a_write():
    (problem,) = check(document({"model": MODEL, "pay": PAY}, "model>pay", permissions=MAY_PAY))
    assert 'the tool "shop/pay" (not known here, so it counts as a write)' in problem.message


def guarded(nodes, links, **top):
    written = document(nodes, links, permissions=MAY_PAY, **top)
    (problem,) = check(written, catalogue=SHOP)
    mended = jsonpatch.apply_patch(written, problem.repairs[0].patch)
    assert check(mended, catalogue=SHOP) == []
    return mended


END = {"type": "end", "input": {"paid": True}}
GRAPHS = {
    "plain": ({"model": MODEL, "pay": PAY, "z": END}, "model>pay pay>z", {}),
    "outcomes": ({"model": MODEL, "pay": PAY, "z": END}, "model>pay pay>z", {"outcomes": ["paid"]}),
    "output": ({"model": MODEL, "pay": PAY, "z": END}, "model>pay pay>z", {"outputSchema": closed(paid="boolean")}),
    "both": (
        {"model": MODEL, "pay": PAY, "z": END},
        "model>pay pay>z",
        {"outcomes": ["paid"], "outputSchema": closed(paid="boolean")},
    ),
    "parallel": ({"model": MODEL, "pay": PAY, "z": END}, "model>pay model>z", {}),
    "body": ({"model": MODEL, "each": {"type": "map", "items": [1], "body": graph({"pay": PAY})}}, "model>each", {}),
}


@pytest.mark.parametrize("name", GRAPHS)
@pytest.mark.parametrize("decision", ["approve", "decline"])
async def test_an_inserted_approval_is_the_only_question_and_the_run_completes_either_way(name, decision):
    nodes, links, top = GRAPHS[name]
    world = World([says("Ann")]).tool("shop/pay", policy="ask")
    run = await Run(guarded(nodes, links, **top), world).until_rest()
    assert (run.kinds, run.requests[0].asked["arguments"], world.ledger) == (["approval"], {"to": "Ann"}, [])

    await run.reply(decision, arguments={"to": "Bo"})
    assert run.status == "completed", run.as_json()
    assert world.ledger == ([("shop/pay", {"to": "Bo"})] if decision == "approve" else [])


@pytest.mark.parametrize("decision", ["approve", "decline"])
async def test_the_agent_that_handed_out_a_guarded_call_hears_what_became_of_it(decision):
    nodes = {"model": MODEL | {"tools": ["pay"]}, "pay": {"type": "tool-call", "input": {"expr": "nodes.model.output"}}}
    world = World([says("", ("pay", {"to": "Ann"})), says("Done")]).tool("shop/pay")
    run = await Run(guarded(nodes, "model:tool>pay pay>model"), world).until_rest()
    await run.reply(decision)

    assert run.status == "completed"
    assert len(world.ledger) == (decision == "approve")
    assert ("done" if decision == "approve" else "false") in world.asked[1].messages[-1]["content"]
