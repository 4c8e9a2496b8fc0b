"""The mix. Every write's note is `TICKET/WHAT`. `pay` needs a person's approval, and `write` does not."""

from runtime.building import Flow, expr, template
from tests.support.model_server import call

# A write in doubt must not be retried under this.
RETRY = {"attempts": 5, "backoff": "0.1s"}
RESENT_UNASKED = "post"
"""The one write with `onUnknown: retry`."""
ITEMS = 3
CHAIN = ("first", "second", RESENT_UNASKED)


def note(what):
    return template("{{ input.ticket }}/" + what)


def writing(what, tool="write", **arguments):
    return {"input": {"tool": f"ledger/{tool}", "arguments": {"note": note(what), **arguments}}, "retry": RETRY}


def chain(flow, host):
    flow.add("first", "tool-call", **writing("first"))
    flow.then("look", "tool-call", input={"tool": "ledger/look"}, retry=RETRY)
    flow.then("second", "tool-call", **writing("second"))
    post = {"method": "POST", "url": template(f"http://{host}/writes/{{{{ input.ticket }}}}/{RESENT_UNASKED}")}
    return flow.then("post", "http", input=post, onUnknown="retry", retry=RETRY)


def approval(flow, _):
    asked = {"title": "Pay?", "tool": "ledger/pay", "arguments": {"note": note("pay"), "amount": 1}}
    flow.add("review", "approval", input=asked, timeout=expr("input.timeout"), assignees=expr("input.assignees"))
    approved = {"tool": "ledger/pay", "arguments": expr("nodes.review.output.arguments")}
    flow.then("pay", "tool-call", route="approved", input=approved, retry=RETRY)
    flow.add("late", "tool-call", **writing("late")).connect("review", "late", route="timeout")
    return flow.add("declined", "set").connect("review", "declined", route="declined")


def consents(flow, _):
    body = Flow().add("pay", "tool-call", **writing("{{ item }}", "pay", amount=1))
    return flow.add("each", "map", items=list(range(ITEMS)), body=body.then("declined", "set", route="declined"))


def agent(flow, _):
    return flow.add("agent", "agent-request", input=note("pay"), tools=["ledger/pay"], retry=RETRY)


def model_reply(request):
    """Pays, and tries again if the tool could not be reached."""
    last = request["messages"][-1]
    to_pay = next(message["content"] for message in request["messages"] if message["role"] == "user")
    if last["role"] == "tool" and (last["content"].strip('"') == to_pay or "declined" in last["content"]):
        return "That is settled."
    return call(request["tools"][0]["function"]["name"], note=to_pay, amount=1)


def signals(flow, _):
    body = Flow().add("heard", "tool-call", **writing("{{ event }}"))
    return flow.add("each", "on-trigger", signal="next", until=expr(f"event == {ITEMS - 1}"), body=body)


def branches(flow, _):
    """The sleep is long enough for the run to be let go, so a scheduler has to wake it."""
    flow.add("split", "set").then("nap", "sleep", duration="1.5s").then("woken", "tool-call", **writing("woken"))
    flow.then("both", "join").add("beside", "tool-call", **writing("beside"))
    return flow.connect("split", "beside").connect("beside", "both")


def scheduled(flow, _):
    return flow.add("fired", "tool-call", **writing("fired"))


def workflows(host):
    """`limited` is deployed with a concurrency limit."""
    permissions = {"tools": [{"tool": f"ledger/{tool}"} for tool in ("write", "pay", "look")], "hosts": [host]}
    shapes = {shape.__name__: shape for shape in (chain, approval, consents, agent, signals, branches, scheduled)}
    return [shape(Flow(name, permissions=permissions), host) for name, shape in (shapes | {"limited": chain}).items()]
