from runtime.errors import CallError
from tests.support.engine import Run, World, says

REFUND = """
permissions: {tools: [{tool: shop/look}, {tool: shop/pay}]}
nodes:
  - {id: think, type: agent-request, prompt: {template: "Today is {{ now() }}."}, input: {expr: run.id}, tools: []}
  - {id: look, type: tool-call, input: {tool: shop/look, arguments: {order: {expr: nodes.think.output.reply}}}}
  - {id: large, type: condition, when: {expr: nodes.look.output > 100}}
  - id: review
    type: approval
    input: {title: Pay?, tool: shop/pay, arguments: {amount: {expr: nodes.look.output}}}
  - {id: pay, type: tool-call, input: {tool: shop/pay, arguments: {amount: {expr: nodes.look.output}}}}
  - {id: paid, type: end, input: {expr: nodes.pay.output}}
  - {id: refused, type: end, input: refused}
connections:
  - {from: think, to: look}
  - {from: look, to: large}
  - {from: large, route: true, to: review}
  - {from: large, route: false, to: pay}
  - {from: review, route: approved, to: pay}
  - {from: review, route: declined, to: refused}
  - {from: pay, to: paid}
"""
APPROVE = [{"decision": "approve"}]


def broken(arguments):
    raise CallError("tool", "The till is shut.")


def shop(amount=150, pay=lambda arguments: "receipt"):
    world = World([says("A-1", tokens=7)]).tool("shop/look", lambda arguments: amount, effect="read")
    return world.tool("shop/pay", pay)


class RestlessClock:
    """No two readings are alike, as on a real server."""

    seconds = 1_800_000_000.0

    def __call__(self):
        self.seconds += 0.003
        return self.seconds


async def refund(world=None, **answers):
    return await Run(REFUND, world or shop(), clock=RestlessClock()).until_rest(**answers)


def changed(old, new):
    assert old in REFUND
    return REFUND.replace(old, new)


def while_the_shop_is_down(world):
    async def describe(name):
        raise CallError("tool", "The shop does not answer.")

    world.describe = describe
    return world
