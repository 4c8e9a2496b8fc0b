import pytest

from tests.runtime.replay.flows import APPROVE, changed, refund, shop, while_the_shop_is_down
from tests.runtime.replay.playing import compared, forked, why_not_moved
from tests.support.engine import Run, World, says

CODE = """
nodes:
  - {id: sum, type: code, source: 'def main(input): return 2 + 2'}
  - {id: z, type: end, input: {expr: nodes.sum.output}}
connections: [{from: sum, to: z}]
"""
SIGNAL = """
nodes: [{id: hear, type: await-signal, signal: go, timeout: 1h}, {id: z, type: end}]
connections: [{from: hear, to: z}, {from: hear, route: timeout, to: z}]
"""


def places(divergences):
    return [(each.kind, each.node) for each in divergences]


async def test_the_time_and_the_runs_id_are_as_recorded_and_nothing_is_sent():
    run = await refund(review=APPROVE)
    sent = (list(run.world.ledger), list(run.world.asked))

    assert await compared(run) == []
    assert (run.world.ledger, run.world.asked) == sent


async def test_a_branch_that_skips_an_approval_is_caught_at_its_node():
    found = await compared(await refund(review=APPROVE), changed("> 100", "> 200"))

    assert places(found) == [("path", "large"), ("request", "review")]
    assert found[0].message == '"large" takes "false", where in the recording it takes "true".'


@pytest.mark.parametrize(
    ("old", "new", "place", "field"),
    [
        ("Today is", "It is", ("call", "think"), "prompt"),
        ("{order: {expr", "{id: {expr", ("call", "look"), "arguments"),
        ("title: Pay?", "title: Really pay?", ("request", "review"), "title"),
        ("{expr: nodes.pay.output}}", "done}", ("ending", "paid"), "output"),
    ],
)
async def test_what_has_changed_gets_no_stale_reply(old, new, place, field):
    [found] = await compared(await refund(review=APPROVE), changed(old, new))

    assert ((found.kind, found.node), list(found.then), list(found.now)) == (place, [field], [field])


async def test_a_new_question_is_a_divergence_and_a_new_pure_step_is_not():
    run = await refund(shop(amount=50))
    noted = changed("  - {from: think, to: look}", "  - {from: think, to: note}\n  - {from: note, to: look}")

    assert await compared(run, noted.replace("nodes:\n", "start: think\nnodes:\n  - {id: note, type: set}\n")) == []
    assert places(await compared(run, changed("> 100", "> 10"))) == [("path", "large"), ("request", "review")]


async def test_changed_code_is_run_and_judged_by_its_result():
    run = await Run(CODE).until_rest()

    assert await compared(run, CODE.replace("2 + 2", "2 * 2")) == []
    assert [each.now for each in await compared(run, CODE.replace("2 + 2", "5"))] == [{"output": 5}]


async def test_a_shorter_timeout_that_would_have_come_first_is_caught():
    run = Run(SIGNAL)
    await run.drive()
    run.clock.move_to("2027-01-04T09:30:00Z")
    run.signal("go")
    await run.drive()

    assert await compared(run, SIGNAL.replace("1h", "40m")) == []
    assert places(await compared(run, SIGNAL.replace("1h", "20m"))) == [("path", "hear")]


async def test_an_input_that_would_be_refused_is_reported():
    [found] = await compared(await refund(), changed("permissions:", "inputSchema: {type: object}\npermissions:"))

    assert "would be refused" in found.message


async def test_a_waiting_run_fits_a_version_that_differs_only_ahead_of_it():
    assert await why_not_moved(await refund(), changed("{expr: nodes.pay.output}}", "done}")) is None


@pytest.mark.parametrize(
    ("old", "new", "reason"),
    [
        ("title: Pay?", "title: Really pay?", 'differs in "title"'),
        ("type: approval", "type: approval\n    timeout: 2d", 'differs in "timeout", "wait"'),
        ("{id: large, type: condition,", "{id: large, input: 1, type: condition,", '"large" has already run'),
        (
            "connections:",
            "  - {id: note, type: set}\nconnections:\n  - {from: look, to: note}",
            '"note" would have run',
        ),
    ],
)
async def test_a_waiting_run_whose_history_does_not_fit_says_why(old, new, reason):
    assert reason in (await why_not_moved(await refund(), changed(old, new))).message


async def test_branches_that_would_start_in_another_order_do_not_fit():
    nodes = "nodes: [{id: a, type: set}, {id: b, type: user-input}, {id: c, type: user-input}]\nconnections: "
    run = await Run(nodes + "[{from: a, to: b}, {from: a, to: c}]").until_rest()

    assert "another order" in (await why_not_moved(run, nodes + "[{from: a, to: c}, {from: a, to: b}]")).message


async def test_a_run_that_failed_while_a_toolset_was_down_does_not_diverge_for_that():
    failed = await refund(while_the_shop_is_down(shop()))

    assert (failed.error, await compared(failed)) == ("tool", [])
    assert places(await compared(failed, changed("{order: {expr", "{id: {expr"))) == [("call", "look")]


async def test_a_call_that_was_made_is_not_judged_by_todays_schema_or_policy():
    run = await refund(review=APPROVE)
    run.world.tool("shop/look", input_schema={"required": ["id"]}, policy="deny")

    assert await compared(run) == []


@pytest.mark.parametrize(("policy", "found"), [("allow", [("request", "pay")]), ("ask", [])])
async def test_consent_that_a_version_no_longer_asks_for_is_reported(policy, found):
    source = changed("{tool: shop/pay}", "{tool: shop/pay, consent: ask}")
    run = await Run(source, shop(amount=50).tool("shop/pay", policy=policy)).until_rest(pay=APPROVE)

    assert places(await compared(run, source.replace(", consent: ask", ""))) == found


async def test_an_agent_that_waits_for_budget_does_not_move_with_its_old_prompt():
    source = """
    budget: {tokens: 5}
    nodes: [{id: a, type: agent-request, input: Hi}, {id: b, type: agent-request, input: Hi, prompt: Old}]
    connections: [{from: a, to: b}]
    """
    run = await Run(source, World([says("Hello", tokens=9)])).until_rest()

    assert (run.kinds, await why_not_moved(run)) == (["budget"], None)
    assert (await why_not_moved(run, source.replace("Old", "New"))).node == "b"


async def test_timers_that_a_late_worker_heard_together_ring_together():
    source = """
    stateSchema: {properties: {log: {default: [], reducer: append}}}
    nodes:
      - {id: a, type: set}
      - {id: long, type: sleep, duration: 2s, write: {log: long}}
      - {id: short, type: sleep, duration: 1s, write: {log: short}}
      - {id: both, type: join}
      - {id: z, type: end, input: {expr: state.log}}
    connections:
      [{from: a, to: long}, {from: a, to: short}, {from: long, to: both}, {from: short, to: both}, {from: both, to: z}]
    """
    run = Run(source)
    await run.drive()
    run.clock.move_to("2027-01-04T10:00:00Z")
    await run.drive()

    assert (run.output, await compared(run)) == (["long", "short"], [])


async def test_a_fork_that_sleeps_anew_fits_its_own_version():
    original = Run("nodes: [{id: nap, type: sleep, duration: 1d}]")
    await original.drive()
    original.clock.move_to("2027-01-04T10:00:00Z")
    fork = forked(original, World())
    await fork.drive()

    assert (fork.wake_at[:13], await why_not_moved(fork)) == ("2027-01-05T10", None)


async def test_a_run_whose_writes_would_add_up_to_another_state_does_not_fit():
    source = """
    stateSchema: {properties: {total: {default: 1, reducer: add}}}
    nodes: [{id: count, type: set, write: {total: 5}}, {id: ask, type: user-input}]
    connections: [{from: count, to: ask}]
    """
    run = await Run(source).until_rest()

    assert (await why_not_moved(run, source.replace("add", "replace"))).now == {"total": 5}
    assert await why_not_moved(run, source.replace("{total: {", "{extra: {default: 0}, total: {")) is None
