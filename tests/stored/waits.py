"""A run for every kind of wait. A new kind gets a line here, and is in the fixtures of the releases from then on."""

from dataclasses import dataclass, field

from runtime.building import Flow, expr
from tests.support.model_server import call

ANSWER, SIGNAL, MODEL_KEY = "the answer", "the signal", "the provider's stored key"
AWKWARD = {"z": 1, "a": ["nul\0", 1.0, 2**63, "é😀"], "big": "x" * 40_000}


@dataclass
class Wait:
    flow: Flow
    output: object
    requests: list = field(default_factory=list)
    """The kinds of those that are open."""
    writes: list = field(default_factory=list)
    """What it has yet to write."""
    signal: bool = False


def model(request):
    """Calls the tool that the user names, then repeats the result."""
    last = request["messages"][-1]
    if last["role"] == "tool":
        return "Heard: " + ("the answer" if ANSWER in last["content"] else "a result")
    (name,) = (each["function"]["name"] for each in request["tools"] if last["content"] in each["function"]["name"])
    return call(name, question="Which?") if name == "ask_user" else call(name, note=f"the agent's {last['content']}")


def flow(*tools, **fields):
    return Flow(permissions={"tools": [{"tool": each} for each in ("stored/write", "stored/risky", *tools)]}, **fields)


def writing(note, tool="write"):
    return {"tool": f"stored/{tool}", "arguments": {"note": note}}


def ending(flow, output="nodes.a.output", route=None):
    return flow.then("z", "end", input=expr(output), route=route)


def asking():
    return ending(flow().add("a", "user-input"))


def approval(**fields):
    steps = flow().add("a", "approval", input={"title": "Pay?", **writing("ticket", "risky")}, **fields)
    ending(steps.then("pay", "tool-call", input=writing("ticket", "risky"), route="approved"), "nodes.pay.output")
    return steps.add("no", "end").connect("a", "no", route="declined")


def timing_out(kind, **fields):
    steps = ending(flow().add("a", kind, timeout="1d", **fields), "'too late'", "timeout")
    return steps.add("no", "end").connect("a", "no", route="next")


def agent(tool, **fields):
    return ending(flow(**fields).add("a", "agent-request", input=tool), "nodes.a.output.reply", "final")


def long_with_state():
    """Long enough to leave a snapshot, with a value that is stored apart."""
    steps = flow(stateSchema={"properties": {"passes": {"default": 0, "reducer": "add"}}})
    steps.add("keep", "set", input={"literal": AWKWARD})
    steps.then("many", "map", items=list(range(60)), body=Flow().add("count", "set", write={"passes": 1}))
    return ending(steps.then("a", "user-input"), "[state.passes, nodes.keep.output]")


def remembering():
    steps = flow("std/memory_set", "std/memory_get")
    steps.add("put", "tool-call", input={"tool": "std/memory_set", "arguments": {"key": "k", "value": "kept"}})
    steps.then("wait", "user-input").then("a", "tool-call", input={"tool": "std/memory_get", "arguments": {"key": "k"}})
    return ending(steps, "nodes.a.output.value")


def _holding(kind, output="nodes.a.output", route=None, **fields):
    body = Flow().add("inner", "user-input").then("out", "end", input=expr("nodes.inner.output"))
    return ending(flow().add("a", kind, body=body, **fields), output, route)


def waits():
    """`input` comes first, since others call it as a child."""
    asks_back = agent("ask_user").add("ask", "user-input").connect("a", "ask", route="ask").connect("ask", "a")
    each_signal = Flow().add("echo", "end", input=expr("event"))
    paid = {"note": "ticket"}
    return {
        "input": Wait(asking(), ANSWER, ["input"]),
        "approval": Wait(approval(), paid, ["approval"], ["ticket"]),
        "quorum": Wait(approval(quorum=2), paid, ["approval"], ["ticket"]),
        "consent": Wait(
            ending(flow().add("a", "tool-call", input=writing("asked", "risky"))),
            {"note": "asked"},
            ["consent"],
            ["asked"],
        ),
        "in-doubt": Wait(
            ending(flow().add("a", "tool-call", input=writing("hangs"), timeout="2s")), ANSWER, ["in-doubt"]
        ),
        "budget": Wait(agent("write", budget={"tokens": 1}), "Heard: a result", ["budget"]),
        "agent-asks": Wait(asks_back, "Heard: the answer", ["input"]),
        "agent-consent": Wait(agent("risky"), "Heard: a result", ["consent"], ["the agent's risky"]),
        "notice": Wait(
            ending(flow().add("tell", "escalation", to=["admin"]).then("a", "user-input")), ANSWER, ["input", "notice"]
        ),
        "signal": Wait(ending(flow().add("a", "await-signal", signal="go")), SIGNAL, signal=True),
        "on-trigger": Wait(
            ending(flow().add("a", "on-trigger", signal="go", body=each_signal, until=True)), SIGNAL, signal=True
        ),
        "sleep": Wait(ending(flow().add("a", "sleep", duration="1d"), "'woke'"), "woke"),
        "retry": Wait(
            ending(flow().add("a", "tool-call", input=writing("flaky"), retry={"attempts": 2, "backoff": "1h"})),
            {"note": "flaky"},
            writes=["flaky"],
        ),
        "request-timeout": Wait(timing_out("user-input"), "too late"),
        "signal-timeout": Wait(timing_out("await-signal", signal="go"), "too late"),
        "map": Wait(_holding("map", items=[1, 2]), [ANSWER, ANSWER], ["input", "input"]),
        "loop": Wait(
            _holding("loop", "nodes.a.output.final", "done", while_=False, maxIterations=2), ANSWER, ["input"]
        ),
        "join": Wait(
            ending(flow().add("s", "set").then("one", "user-input").then("a", "join").connect("s", "a")),
            {"one": ANSWER, "s": None},
            ["input"],
        ),
        "child": Wait(ending(flow().add("a", "child-workflow", workflow="input")), ANSWER, ["input"]),
        "workflow-tool": Wait(
            ending(flow("workflow/input").add("a", "tool-call", input={"tool": "workflow/input", "arguments": {}})),
            ANSWER,
            ["input"],
        ),
        "snapshot": Wait(long_with_state(), [60, AWKWARD], ["input"]),
        "memory": Wait(remembering(), "kept", ["input"]),
        # The last three are caught on the move, behind a worker that has room for one run.
        "answer-unread": Wait(asking(), ANSWER),
        "running": Wait(ending(flow().add("a", "tool-call", input=writing("hangs"))), ANSWER, ["in-doubt"]),
        "queued": Wait(ending(flow().add("a", "set", input="ran")), "ran"),
    }
