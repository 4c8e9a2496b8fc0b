"""Runs to look into, and the parts of the run page."""

from runtime.building import Flow, expr, template
from tests.support.driving import entry, flow_with_tools

NOTES = {"properties": {"notes": {"default": [], "reducer": "append"}}}


def refund():
    """Asks a model, pays back a large amount, and fails to confirm it unless the input has a `to`."""
    flow = flow_with_tools(title="Refund", stateSchema=NOTES, outcomes=["paid", "kept"])
    agent = {"prompt": template("You handle refunds for {{ context.user }}."), "input": "How much?", "tools": []}
    flow.add("think", "agent-request", label="Think", write={"notes": expr("output.reply")}, **agent)
    flow.then("large", "condition", when=expr("nodes.think.output.reply | int > 100"))
    flow.then("pay", "tool-call", route="true", input=entry("paid"), write={"notes": "sent"})
    flow.then("paid", "end", outcome="paid", input=expr("input.to"))
    return flow.add("kept", "end", outcome="kept", input="too small").connect("large", "kept", route="false")


def sorting(child):
    """For each number, takes one of two branches. The large ones go to `child`."""
    body = Flow().add("big", "condition", when=expr("item > 10"))
    body.then("call", "child-workflow", route="true", workflow=child, input=expr("item"))
    body.add("skip", "set", input=expr("item"), write={"notes": expr("item")}).connect("big", "skip", route="false")
    return flow_with_tools(stateSchema=NOTES).add("each", "map", items=expr("input"), onItemError="collect", body=body)


def counting(passes):
    """Two steps a pass."""
    body = Flow().add("double", "set", input=expr("iteration * 2"))
    body.then("keep", "set", write={"last": expr("iteration")})
    flow = flow_with_tools(stateSchema={"properties": {"last": {"type": "integer"}}})
    return flow.add("again", "loop", while_=expr(f"iteration < {passes - 1}"), body=body)


def panel(page):
    return page.get_by_role("complementary")


def part(page, name):
    return panel(page).get_by_role("region", name=name, exact=True)


def rows(page):
    return page.get_by_role("tree", name="Steps").get_by_role("treeitem")


def row(page, name):
    return rows(page).filter(has=page.get_by_text(name, exact=True))


def slider(page):
    return page.get_by_role("slider", name="Moment of the run")
