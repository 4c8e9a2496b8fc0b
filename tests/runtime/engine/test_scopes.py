"""Maps, loops and child workflows."""

from runtime.building import Flow, expr
from runtime.errors import CallError
from tests.support.engine import Run, World, plan_of, played

TOOL = {"permissions": {"tools": [{"tool": "t/x"}]}}


def fails_once_on(bad):
    failures = [CallError("tool", "busy")]

    def tool(arguments):
        if arguments["n"] == bad and failures:
            raise failures.pop()
        return arguments["n"]

    return tool


async def test_collect_gives_an_output_or_an_error_for_each_item():
    body = Flow().add("divide", "end", input=expr("6 // item"))
    flow = Flow("f").add("each", "map", items=[3, 0], onItemError="collect", body=body)

    first, second = (await played(flow.then("z", "end", input=expr("nodes.each.output")).document)).output

    assert (first, second["error"]["code"]) == ({"output": 2}, "expression")


async def test_a_map_runs_no_more_items_at_once_than_its_concurrency():
    flow = Flow("f").add("each", "map", items=list(range(5)), concurrency=2, body=Flow().add("ask", "user-input"))
    run = await Run(flow.document).until_rest()
    assert len(run.requests) == 2

    await run.reply("submit", at=1, value="x")

    assert (len(run.requests), run.visits("ask")) == (2, 3)


async def test_inner_names_hide_outer_ones_and_outer_nodes_stay_visible():
    inner = Flow().add("leaf", "end", input=expr("[nodes.top.output, nodes.row.output, item, carry]"))
    middle = Flow().add("row", "set", input=expr("item")).then("cells", "map", items=["x"], body=inner)
    middle.then("row-end", "end", input=expr("nodes.cells.output"))
    outer = Flow().add("rows", "map", items=["r"], body=middle).then("pass-end", "end", input=expr("nodes.rows.output"))
    flow = Flow("f").add("top", "set", input="t").then("once", "loop", input="c", while_=False, body=outer)

    run = await played(flow.then("z", "end", input=expr("nodes.once.output.final")).document)

    assert run.output == [[["t", "r", "x", "c"]]]


async def test_retrying_a_map_resumes_at_its_failed_step_with_the_same_key():
    world = World().tool("t/x", fails_once_on(21))
    body = Flow().add("first", "tool-call", input={"tool": "t/x", "arguments": {"n": expr("item")}})
    body.then("second", "tool-call", input={"tool": "t/x", "arguments": {"n": expr("item + 1")}})
    inner = Flow().add("each", "map", items=[10, 20, 30], concurrency=1, body=body)
    flow = Flow("f", **TOOL).add("outer", "loop", while_=False, body=inner, retry={"attempts": 2})

    run = await Run(flow.document, world).until_rest()

    assert run.status == "completed"
    assert [arguments["n"] for _, arguments in world.ledger] == [10, 11, 20, 21, 21, 30, 31]
    assert world.keys[3] == world.keys[4]


async def test_a_maps_timeout_withdraws_its_items_requests():
    flow = Flow("f").add("each", "map", items=[1, 2], timeout="1h", body=Flow().add("ask", "user-input"))

    run = await Run(flow.document).until_rest()

    assert (run.error, run.requests) == ("timeout", [])


async def test_a_parent_waits_for_its_child_and_gets_what_came_after_the_wait():
    child = Flow("child", outcomes=["no", "yes"], inputSchema={"properties": {"n": {"default": 5}}})
    child.add("ask", "user-input").then("z", "end", outcome="yes", input=[expr("input.n"), expr("nodes.ask.output")])
    parent = Flow("f").add("sub", "child-workflow", workflow="child", input={})
    parent.then("z", "end", route="yes", input=expr("nodes.sub.output"))
    run = await Run(plan_of(parent.document, child=child.document)).until_rest()
    assert run.status == "waiting"

    run = run.after_crash()
    await run.reply("submit", value="after")

    assert run.output == [5, "after"]


async def test_a_child_has_its_own_state_and_the_callers_context():
    state = {"stateSchema": {"properties": {"n": {"default": 0}}}}
    child = Flow("child", **state).add("a", "set", write={"n": 9}).then("z", "end", input=expr("context.thread"))
    parent = Flow("f", **state).add("sub", "child-workflow", workflow="child")
    parent.then("z", "end", input=[expr("state.n"), expr("nodes.sub.output")])

    run = await played(parent.document, {"child": child.document}, context={"thread": "t"})

    assert run.output == [0, "t"]


async def test_a_workflow_that_calls_itself_for_ever_stops():
    run = await played(Flow("f").add("sub", "child-workflow", workflow="f").document)

    assert run.error["code"] == "too-deep"


async def test_a_call_of_a_workflow_keeps_to_its_timeout_and_can_be_mocked():
    slow = {"slow": Flow("slow").add("nap", "sleep", duration="2d").document}
    flow = Flow("f", permissions={"tools": [{"tool": "workflow/slow"}]})
    flow.add("use", "tool-call", input={"tool": "workflow/slow"}, timeout="5s").then(
        "z", "end", input=expr("nodes.use.output")
    )

    assert (await played(flow.document, slow)).error["code"] == "timeout"
    assert (await played(flow.document, slow, mocks={"use": [{"output": "mocked"}]})).output == "mocked"
