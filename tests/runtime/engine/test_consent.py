"""Permissions, policies, tickets and quorums."""

import pytest

from runtime.building import Flow, expr
from runtime.engine.answers import InvalidAnswer
from runtime.ports import ToolResult
from tests.support.engine import Run, World

AMOUNT = {"type": "object", "properties": {"amount": {"type": "number"}}}
PAY = {"tool": "pay", "arguments": {"amount": 1}}


def paying(consent="inherit"):
    return Flow("f", permissions={"tools": [{"id": "pay", "tool": "shop/pay", "consent": consent}]})


def shop(**info):
    return World().tool("shop/pay", input_schema=AMOUNT, **info)


@pytest.mark.parametrize(
    ("policy", "consent", "status"),
    [
        ("allow", "inherit", "completed"),
        ("allow", "ask", "waiting"),
        ("ask", "inherit", "waiting"),
        ("deny", "ask", "failed"),
    ],
)
async def test_the_stricter_of_policy_and_permission_wins(policy, consent, status):
    run = await Run(paying(consent).add("pay", "tool-call", input=PAY).document, shop(policy=policy)).until_rest()

    assert (run.status, len(run.world.ledger)) == (status, status == "completed")


async def test_a_tool_outside_the_permissions_is_never_reached():
    run = await Run(Flow("f").add("pay", "tool-call", input={"tool": "shop/pay"}).document, shop()).until_rest()

    assert (run.error, run.world.ledger) == ("tool-not-permitted", [])


async def test_a_host_outside_the_permissions_is_never_reached():
    flow = Flow("f", permissions={"hosts": ["api.example.com"]})
    flow.add("get", "http", input={"url": "https://api.example.com@other.example.com/"})

    run = await Run(flow.document).until_rest()

    assert (run.error, run.world.ledger) == ("host-not-permitted", [])


async def test_edited_arguments_are_checked_and_are_what_is_sent():
    run = await Run(paying().add("pay", "tool-call", input=PAY).document, shop(policy="ask")).until_rest()

    with pytest.raises(InvalidAnswer, match="amount"):
        await run.reply("approve", arguments={"amount": "lots"})
    await run.reply("approve", arguments={"amount": 2})

    assert run.world.ledger == [("shop/pay", {"amount": 2})]


async def test_a_binding_chooses_the_toolset():
    world = World().tool("staging/pay")

    await Run(paying().add("pay", "tool-call", input=PAY).document, world, bindings={"shop": "staging"}).until_rest()

    assert world.ledger == [("staging/pay", {"amount": 1})]


@pytest.mark.parametrize(("by", "asked_again"), [("treasurer", []), ("intern", ["consent"])])
async def test_a_ticket_counts_only_from_someone_who_could_have_consented(by, asked_again):
    flow = paying().add("review", "approval", input=PAY).then("pay", "tool-call", route="approved", input=PAY)
    run = await Run(flow.document, shop(policy="ask", approvers=("treasurer",))).until_rest()

    await run.reply("approve", by=by)

    assert run.kinds == asked_again


async def test_a_ticket_for_one_does_not_cover_true():
    flow = paying().add("review", "approval", input=PAY)
    flow.then("pay", "tool-call", route="approved", input={"tool": "pay", "arguments": {"amount": True}})
    run = await Run(flow.document, World().tool("shop/pay", policy="ask")).until_rest()

    await run.reply("approve")

    assert run.kinds == ["consent"]


async def test_one_ticket_pays_once_among_parallel_items():
    flow = paying().add("review", "approval", input=PAY)
    flow.then("each", "map", route="approved", items=[1, 2, 3], body=Flow().add("pay", "tool-call", input=PAY))
    run = await Run(flow.document, shop(policy="ask")).until_rest()

    await run.reply("approve")

    assert (len(run.world.ledger), run.kinds) == (1, ["consent", "consent"])


async def test_a_quorum_needs_different_people_and_starts_again_after_an_edit():
    flow = paying().add("review", "approval", input=PAY, quorum=2)
    flow.then("z", "end", route="approved", input=expr("nodes.review.output.arguments"))
    run = await Run(flow.document, shop()).until_rest()

    await run.reply("approve", by="a")
    await run.reply("approve", by="a")
    await run.reply("approve", by="b", arguments={"amount": 2})
    assert run.status == "waiting"
    await run.reply("approve", by="a")

    assert run.output == {"amount": 2}


async def test_a_tool_routes_on_its_outcome():
    world = World().tool("shop/pay", lambda _: ToolResult({}, "bounced"), outcomes=("paid", "bounced"))
    flow = paying().add("pay", "tool-call", input=PAY).then("paid", "end", route="paid", input="paid")
    flow.add("bounced", "end", input="bounced").connect("pay", "bounced", route="bounced")

    assert (await Run(flow.document, world).until_rest()).output == "bounced"


async def test_a_parked_call_outlasts_its_toolset_being_away():
    run = await Run(paying().add("pay", "tool-call", input=PAY).document, shop(policy="ask")).until_rest()

    run = await Run(run.plan, World(), events=run.events).until_rest()

    assert (run.status, run.kinds) == ("waiting", ["consent"])


async def test_an_empty_list_of_assignees_does_not_mean_anyone():
    run = await Run(Flow("f").add("review", "approval", assignees=expr("input")).document, given=[]).until_rest()

    assert run.error == "invalid-input"


async def test_an_answer_that_cannot_be_kept_is_refused_and_the_request_stays_open():
    run = await Run(Flow("f").add("ask", "user-input", schema={}).document).until_rest()

    with pytest.raises(InvalidAnswer, match="number"):
        await run.reply("submit", value=float("inf"))

    assert run.kinds == ["input"]


async def test_an_outcome_named_declined_is_a_main_route():
    flow = Flow("f", permissions={"tools": [{"tool": "shop/pay"}]}, stateSchema={"properties": {"n": {}}})
    flow.add("pay", "tool-call", input={"tool": "shop/pay"}, write={"n": 1})
    world = World().tool("shop/pay", lambda _: ToolResult({}, "declined"))

    run = await Run(flow.then("z", "end", route="declined", input=expr("state.n")).document, world).until_rest()

    assert run.output == 1
