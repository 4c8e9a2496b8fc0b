import pytest

from runtime.engine.pins import pinned
from runtime.errors import CallError, StepError
from runtime.replay.forking import Edit
from tests.runtime.replay.flows import APPROVE, broken, changed, refund, shop
from tests.runtime.replay.playing import forked, step_of, why_not_moved
from tests.support.engine import Run, World, says

EACH = """
permissions: {tools: [{tool: shop/pay}]}
nodes:
  - id: each
    type: map
    items: [1, 2, 3]
    timeout: 1m
    body: {start: pay, nodes: [{id: pay, type: tool-call, input: {tool: shop/pay, arguments: {n: {expr: item}}}}]}
"""
AGENT = "permissions: {tools: [{id: look, tool: shop/look}]}\nnodes: [{id: think, type: agent-request, input: Hello}]"
POST = """
permissions: {hosts: [shop.example.com]}
nodes: [{id: post, type: http, input: {method: POST, url: "https://shop.example.com/pay", body: {n: 1}}}]
"""


async def test_a_retry_pays_for_nothing_again_and_leaves_the_ticket_behind():
    failed = await refund(shop(pay=broken), review=APPROVE)

    fork = await forked(failed, shop()).until_rest()

    assert (fork.kinds, fork.requests[0].node, fork.world.asked, fork.world.ledger) == (["consent"], "pay", [], [])
    await fork.reply("approve")
    assert (fork.output, fork.world.ledger) == ("receipt", [("shop/pay", {"amount": 150})])
    assert (failed.as_json()["usage"]["inputTokens"], fork.as_json()["usage"]["inputTokens"]) == (7, 0)


async def test_a_write_that_the_original_made_is_shown_with_the_question():
    done = await refund(review=APPROVE)

    fork = await forked(done, shop(), step_of(done, "look")).until_rest(review=APPROVE)

    [original] = fork.requests[0].asked["original"]
    assert (original["tool"], original["arguments"], original["output"]) == ("shop/pay", {"amount": 150}, "receipt")
    assert fork.world.ledger == [("shop/look", {"order": "A-1"})]


async def test_an_open_request_is_asked_anew_in_the_fork():
    fork = forked(await refund(), shop())
    assert fork.of_type("request.opened") == []

    assert (await fork.until_rest()).kinds == ["approval"]


async def test_an_edited_output_flows_on_in_place_of_the_step():
    done = await refund(review=APPROVE)

    fork = await forked(done, shop(), step_of(done, "look"), Edit(20)).until_rest(pay=APPROVE)

    assert (fork.world.ledger, fork.visits("review")) == ([("shop/pay", {"amount": 20})], 0)


async def test_a_conditions_edited_output_chooses_its_route():
    done = await refund(review=APPROVE)

    assert (await forked(done, shop(), step_of(done, "large"), Edit(False)).until_rest()).requests[0].node == "pay"


@pytest.mark.parametrize(
    ("node", "edit", "source", "complaint"),
    [
        ("review", Edit({}, "aproved"), None, 'Did you mean "approved"'),
        ("paid", Edit(1), None, "cannot be edited"),
        ("look", Edit("text"), changed("{id: look,", "{id: look, outputSchema: {type: number},"), "not valid"),
        ("look", Edit(1), changed("Today is", "It is"), 'does not get as far as "look"'),
    ],
)
async def test_an_edit_that_cannot_apply_is_refused(node, edit, source, complaint):
    done = await refund(review=APPROVE)

    with pytest.raises(StepError, match=complaint):
        forked(done, shop(), step_of(done, node), edit, source)


async def test_on_a_changed_draft_a_call_whose_input_changed_is_made_again():
    failed = await refund(shop(pay=broken), review=APPROVE)

    fork = await forked(failed, shop(), source=changed("{order: {expr", "{id: {expr")).until_rest()

    assert (fork.world.asked, fork.world.ledger) == ([], [("shop/look", {"id": "A-1"})])


async def test_only_the_failed_items_of_a_map_are_tried_again_with_time_to_do_it():
    world = World().tool("shop/pay", lambda given: broken(given) if given["n"] == 2 else "paid")
    failed = await Run(EACH, world).until_rest()
    failed.clock.move_to("2027-02-01T00:00:00Z")

    fork = await forked(failed, World().tool("shop/pay")).until_rest(pay=APPROVE)

    assert (fork.status, fork.world.ledger) == ("completed", [("shop/pay", {"n": 2})])


async def test_an_agent_goes_on_from_its_last_good_turn():
    def world(*replies):
        return World(replies).tool("shop/look", effect="read")

    failed = await Run(AGENT, world(says("", ("look", {})), CallError("model", "Overloaded."))).until_rest()

    fork = await forked(failed, world(says("Done"))).until_rest()

    [request] = fork.world.asked
    assert (fork.status, fork.world.ledger, request.messages[-1]["role"]) == ("completed", [], "tool")


async def test_an_idempotent_write_in_doubt_is_not_resent_unasked_under_a_new_key():
    def lost(arguments):
        raise CallError("tool", "No reply.", in_doubt=True)

    source = EACH.replace("[1, 2, 3]", "[1]").replace("timeout: 1m", "timeout: 1d")
    original = await Run(source, World().tool("shop/pay", lost, effect="idempotent")).until_rest(
        pay=[{"decision": "fail"}]
    )

    fork = forked(original, World().tool("shop/pay", effect="idempotent"))
    await fork.drive()

    assert (fork.kinds, fork.world.ledger, fork.requests[0].asked["original"][0]["inDoubt"]) == (["consent"], [], True)


async def test_an_http_write_asks_too_and_a_decline_sends_nothing():
    done = await Run(POST).until_rest()

    approved, declined = [await forked(done, World(), step_of(done, "post")).until_rest() for _ in range(2)]
    assert approved.requests[0].asked["original"][0]["url"] == "https://shop.example.com/pay"
    assert approved.requests[0].asked["arguments"]["body"] == {"n": 1}
    await approved.reply("approve")
    await declined.reply("decline")

    assert (len(approved.world.ledger), approved.status) == (1, "completed")
    assert (declined.world.ledger, declined.error) == ([], "declined")


async def test_a_fork_of_a_fork_inherits_what_both_did():
    first = await forked(await refund(shop(pay=broken), review=APPROVE), shop()).until_rest(pay=APPROVE)

    second = await forked(first, shop(), step_of(first, "paid")).until_rest()

    assert (second.output, second.world.ledger, second.world.asked) == ("receipt", [], [])


async def test_a_fork_of_a_fork_keeps_the_signal_and_the_edit_that_the_first_was_given():
    source = """
    nodes:
      - {id: hear, type: await-signal, signal: go, timeout: 1h}
      - {id: faulty, type: set, input: {expr: nodes.hear.output.missing}}
      - {id: ask, type: user-input, input: {title: {expr: nodes.faulty.output}}}
    connections: [{from: hear, to: faulty}, {from: faulty, to: ask}]
    """
    original = Run(source)
    await original.drive()
    original.clock.move_to("2027-02-01T00:00:00Z")
    failed = forked(original, World())
    await failed.drive()
    failed.signal("go", {})
    await failed.drive()
    edited = await forked(failed, World(), step_of(failed, "faulty"), Edit("Mended?")).until_rest()

    last = await forked(edited, World()).until_rest()

    assert [request.asked["title"] for request in last.requests] == ["Mended?"]
    assert await why_not_moved(last) is None


async def test_a_write_that_a_maps_retry_would_resume_asks_first():
    original = Run(EACH.replace("timeout: 1m", "retry: {attempts: 2, backoff: 1h}"), World().tool("shop/pay", broken))
    await original.drive()

    fork = await forked(original, World().tool("shop/pay")).until_rest()

    assert (fork.kinds, fork.world.ledger) == (["consent"] * 3, [])


@pytest.mark.parametrize("rule", [{"input_schema": {"required": ["order"]}}, {"policy": "deny"}])
async def test_an_agent_whose_call_was_refused_is_not_paid_for_again(rule):
    def world(*replies):
        return World(replies).tool("shop/look", effect="read", **rule)

    done = await Run(AGENT, world(says("", ("look", {})), says("Sorry"))).until_rest()

    fork = await forked(done, world()).until_rest()

    assert (fork.status, fork.world.asked) == ("completed", [])


@pytest.mark.parametrize(("pin", "output"), [("new", "new"), (None, "done")])
async def test_a_pin_that_has_changed_or_gone_is_not_inherited(pin, output):
    source = """
permissions: {tools: [{tool: shop/look}]}
nodes: [{id: look, type: tool-call, input: {tool: shop/look}}, {id: z, type: end, input: {expr: nodes.look.output}}]
connections: [{from: look, to: z}]
pins: {look: {steps: [{output: old}]}}
"""
    done = await Run(source, stand_in=pinned(["look"])).until_rest()
    world, draft = World().tool("shop/look", effect="read"), source.replace("old", str(pin))

    fork = await forked(done, world, source=draft, stand_in=pin and pinned(["look"])).until_rest()

    assert fork.output == output
