"""What later nodes learn of people's edits, of usage and of a tool's errors."""

from runtime.building import Flow, expr
from runtime.errors import CallError
from tests.support.engine import Run, World, plan_of, says


async def test_each_pass_of_a_loop_is_approved_by_itself_and_carries_the_edit_on():
    body = Flow().add("review", "approval", input={"title": "Go?", "arguments": {"n": expr("carry.n + 1")}})
    body.then("keep", "end", route="approved", input=expr("nodes.review.output.arguments"))
    flow = Flow("f").add("l", "loop", input={"n": 0}, body=body, maxIterations=5, **{"while": expr("iteration < 2")})
    run = await Run(flow.then("z", "end", route="done", input=expr("nodes.l.output.final")).document).until_rest()

    asked = []
    for edit in ({"arguments": {"n": 10}}, {}, {"arguments": {"n": 50}}):
        asked += [request.asked["arguments"]["n"] for request in run.requests]
        await run.reply("approve", **edit)

    assert (asked, run.output) == ([1, 11, 12], {"n": 50})


async def test_usage_is_given_for_each_call_and_its_model_to_later_nodes_and_for_the_run_with_its_children():
    child = Flow("child").add("inner", "agent-request", input="Hi")
    flow = Flow("f").add("agent", "agent-request", input="Hi").then("sub", "child-workflow", workflow="child")
    flow.then("z", "end", input=expr("nodes.agent.output.usage.inputTokens"))

    plan = plan_of(flow.document, child=child.document)
    run = await Run(plan, World([says("One", tokens=7), says("Two", tokens=30)])).until_rest()

    calls = [(event["result"]["model"], event["usage"]["inputTokens"]) for event in run.of_type("call.finished")]
    assert calls == [("scripted", 7), ("scripted", 30)]
    assert (run.output, run.as_json()["usage"]["inputTokens"]) == (7, 37)


async def test_a_tools_error_fails_its_node_or_reaches_the_agent_marked_as_one():
    def refuse(arguments):
        raise CallError("tool", "Out of stock.")

    permissions = {"tools": [{"id": "x", "tool": "t/x"}]}
    calling = Flow("f", permissions=permissions).add("a", "tool-call", input={"tool": "x"})
    asking = Flow("f", permissions=permissions).add("a", "agent-request", input="Hi")

    called = await Run(calling.document, World().tool("t/x", refuse)).until_rest()
    asked = await Run(asking.document, World([says("", ("x", {})), says("Sorry")]).tool("t/x", refuse)).until_rest()

    result = asked.world.asked[-1].messages[-1]
    assert (called.error, asked.status) == ("tool", "completed")
    assert (result["role"], result["isError"], result["content"]) == ("tool", True, "Out of stock.")
