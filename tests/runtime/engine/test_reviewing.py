"""What later nodes learn of people's edits and of models' usage."""

from runtime.building import Flow, expr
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
