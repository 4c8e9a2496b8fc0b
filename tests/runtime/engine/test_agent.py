import re

from runtime.building import Flow, expr
from runtime.errors import CallError
from tests.support.engine import Run, World, plan_of, says

NEEDS_N = {"type": "object", "required": ["n"], "properties": {"n": {"type": "integer"}}}
ONE_TOOL = [{"id": "double", "tool": "t/double"}]


def agent(tools=ONE_TOOL, budget=None, **fields):
    flow = Flow("f", permissions={"tools": tools}, budget=budget or {}).add(
        "agent", "agent-request", input="Hi", **fields
    )
    return flow.then("z", "end", route="final", input=expr("nodes.agent.output"))


def routed(flow):
    flow.add("use", "tool-call", input=expr("nodes.agent.output"), outputSchema={"type": "integer"})
    return flow.connect("agent", "use", route="tool").connect("use", "agent")


def world(*replies, **info):
    return World(replies).tool("t/double", lambda arguments: arguments["n"] * 2, input_schema=NEEDS_N, **info)


def results(run):
    return [(each["content"], each["isError"]) for each in run.world.asked[-1].messages if each["role"] == "tool"]


async def test_the_output_has_this_conversations_messages_without_the_history():
    history = [{"role": "user", "content": "Earlier"}, {"role": "assistant", "content": "Yes"}]

    run = await Run(
        agent(history=history, prompt="Be kind", model={"role": "fast"}).document, world(says("Hello", tokens=7))
    ).until_rest()

    (asked,) = run.world.asked
    assert (asked.role, asked.prompt, len(asked.messages)) == ("fast", "Be kind", 3)
    assert [each["content"] for each in run.output["messages"]] == ["Hi", "Hello"]
    assert run.output["usage"]["inputTokens"] == run.as_json()["usage"]["inputTokens"] == 7


async def test_routed_calls_are_handed_out_in_turn_and_the_conversation_goes_on():
    replies = says("", ("double", {"n": 1}), ("double", {"n": 2})), says("2 and 4")

    run = await Run(routed(agent()).document, world(*replies)).until_rest()

    assert (run.output["reply"], run.visits("agent"), run.visits("use")) == ("2 and 4", 3, 2)
    assert results(run) == [("2", False), ("4", False)]


async def test_parallel_calls_each_have_their_own_request_and_the_model_gets_results_not_approvals():
    replies = says("", ("double", {"n": 1}), ("double", {"n": 2}), ("double", {"n": 3})), says("Done")
    run = await Run(agent().document, world(*replies, policy="ask")).until_rest()
    assert run.kinds == ["consent"] * 3

    await run.reply("approve", at=2, arguments={"n": 50})
    run = run.after_crash()
    await run.reply("decline", comment="Too risky")
    await run.reply("approve")

    assert run.world.ledger == [("t/double", {"n": 50}), ("t/double", {"n": 2})]
    assert results(run) == [("A person declined this call. They said: Too risky", True), ("4", False), ("100", False)]


async def test_mistakes_in_calls_go_back_to_the_model_and_reach_no_tool():
    replies = says("", ("double", {"n": "one"}), ("triple", {}), ("double", "{broken")), says("Sorry")

    for flow in (agent(), routed(agent())):
        run = await Run(flow.document, world(*replies)).until_rest()

        assert (run.output["reply"], run.world.ledger) == ("Sorry", [])
        assert [is_error for _, is_error in results(run)] == [True] * 3


async def test_a_model_is_told_what_was_wrong_with_its_arguments_and_may_try_again():
    replies = says("", ("double", {"n": "one"})), says("", ("double", {"n": 1})), says("Two")
    run = await Run(agent().document, world(*replies)).until_rest()

    assert (run.output["reply"], run.world.ledger) == ("Two", [("t/double", {"n": 1})])
    assert re.search("integer|number", results(run)[0][0])


async def test_a_question_returns_to_the_same_conversation_even_after_a_crash():
    flow = agent(replySchema=NEEDS_N).add("ask", "user-input", input={"title": expr("nodes.agent.output.question")})
    flow.connect("agent", "ask", route="ask").connect("ask", "agent")
    run = await Run(
        flow.document, world(says("", ("ask_user", {"question": "How many?"})), says('{"n": 3}'))
    ).until_rest()
    assert run.requests[0].asked["title"] == "How many?"

    run = run.after_crash()
    await run.reply("submit", value="three")

    assert (run.output["reply"], results(run), len(run.world.asked)) == ({"n": 3}, [("three", False)], 2)


async def test_a_reply_that_misses_the_schema_is_corrected():
    replies = says("Three!"), says('{"n": "3"}'), says('```json\n{"n": 3}\n```')

    run = await Run(agent(replySchema=NEEDS_N).document, world(*replies)).until_rest()

    assert run.output["reply"] == {"n": 3}
    assert "n: " in run.world.asked[-1].messages[-1]["content"]


async def test_max_steps_counts_model_calls_and_no_call_runs_unheard():
    run = await Run(agent(maxSteps=2).document, world(*[says("", ("double", {"n": 1}))] * 5)).until_rest()

    assert (run.error, len(run.world.asked), len(run.world.ledger)) == ("exhausted", 2, 1)


async def test_a_visit_after_the_final_reply_starts_a_new_conversation():
    flow = (
        Flow("f")
        .add("agent", "agent-request", input="Hi")
        .then("again", "condition", when=expr("nodes.agent.output.reply == 'a'"))
    )
    flow.then("z", "end", route="false").connect("again", "agent", route="true")

    run = await Run(flow.document, World([says("a"), says("b")])).until_rest()

    assert [len(asked.messages) for asked in run.world.asked] == [1, 1]


async def test_retrying_an_agent_repeats_no_finished_call():
    replies = says("", ("double", {"n": 1})), CallError("model", "busy"), says("Done")

    run = await Run(agent(retry={"attempts": 2}).document, world(*replies)).until_rest()

    assert (run.output["reply"], len(run.world.ledger)) == ("Done", 1)


async def test_a_write_in_doubt_never_goes_back_to_the_model():
    def lost(arguments):
        raise CallError("tool", "connection lost", in_doubt=True)

    by_way_of_a_node = routed(agent()).then("note", "set", route="error").connect("note", "agent")
    for flow in (agent(), routed(agent()), routed(agent()).connect("use", "agent", route="error"), by_way_of_a_node):
        run = await Run(
            flow.document, World([says("", ("double", {})), says("Again!")]).tool("t/double", lost)
        ).until_rest()
        await run.reply("fail")

        assert (run.error, len(run.world.asked)) == ("in-doubt", 1)


async def test_tools_get_short_valid_unique_names_that_map_back():
    names = [f"a-very-long-toolset-name/{'x' * 60}{end}" for end in "12"] + ["a.b/c", "a_b/c"]
    everything = World([says("Hello")])
    for name in names:
        everything.tool(name)
    flow = agent(tools=[{"tool": name} for name in [*names, "std/send_mail"]])
    await Run(flow.document, everything).until_rest()
    aliases = [tool.name for tool in everything.asked[0].tools]

    everything.replies += [says("", *((alias, {}) for alias in aliases)), says("Done")]
    await Run(flow.document, everything).until_rest()

    assert all(re.fullmatch(r"[A-Za-z_][\w-]{0,63}", alias) for alias in aliases)
    assert [name for name, _ in everything.ledger] == names


async def test_an_optional_tool_may_be_absent_but_a_required_one_may_not():
    statuses = [
        (
            await Run(agent(tools=[{"tool": "t/gone", "required": required}]).document, world(says("Hi"))).until_rest()
        ).status
        for required in (False, True)
    ]

    assert statuses == ["completed", "failed"]


async def test_history_is_trimmed_by_whole_turns_and_every_call_keeps_its_result():
    def turn(number):
        call = {
            "role": "assistant",
            "content": "",
            "toolCalls": [{"id": f"c{number}", "name": "double", "arguments": {}}],
        }
        result = [{"role": "tool", "callId": f"c{number}", "content": "ok"}] * (number != 2)
        return [{"role": "user", "content": f"turn {number}"}, call, *result, {"role": "assistant", "content": "Fine"}]

    run = await Run(
        agent(history=[*turn(0), *turn(1), *turn(2)], maxHistory=10).document, world(says("Hi"))
    ).until_rest()

    sent = run.world.asked[0].messages
    assert [each["role"] for each in sent] == ["user", "assistant", "tool", "assistant"] * 2 + ["user"]
    assert sent[0]["content"] == "turn 1"


async def test_a_pause_inside_a_workflow_tool_pauses_the_agent_and_resumes_it_in_place():
    review = Flow("review", inputSchema=NEEDS_N, outcomes=["cleared"]).add("ask", "user-input")
    review.then("z", "end", input=expr("nodes.ask.output"))
    plan = plan_of(agent(tools=[{"id": "review", "tool": "workflow/review"}]).document, review=review.document)
    run = await Run(plan, World([says("", ("review", {"n": 1})), says("Cleared")])).until_rest()
    assert (run.kinds, run.world.asked[0].tools[0].input_schema) == (["input"], NEEDS_N)

    run = run.after_crash()
    await run.reply("submit", value="fine")

    assert results(run) == [('{"outcome": "cleared", "output": "fine"}', False)]


async def test_past_its_budget_a_run_asks_once_for_all_its_branches():
    each = Flow().add("inner", "agent-request", input="Hi")
    flow = (
        Flow("f", budget={"tokens": 100})
        .add("first", "agent-request", input="Hi")
        .then("each", "map", items=[1, 2, 3], body=each)
    )

    for decision, status, calls in (("approve", "completed", 4), ("decline", "failed", 1)):
        run = await Run(flow.document, World([says("Long", tokens=150), *[says("Short", tokens=1)] * 3])).until_rest()
        assert run.kinds == ["budget"]
        await run.reply(decision)

        assert (run.status, len(run.world.asked)) == (status, calls)
