"""The workloads as Flowyard workflows, each with its input."""

from urllib.parse import urlsplit
from uuid import uuid4

from benchmarks.workloads import Workload, random_line
from runtime.building import Flow, expr

LINES = {"properties": {"lines": {"default": [], "reducer": "append"}}}
TOOLS = [{"tool": "count/add_one"}, {"tool": "count/line"}]
Form = tuple[Flow, object]


def forms_of(workload: Workload, slow_url: str) -> dict[str, Form]:
    if workload.shape == "decision":
        return {"": _decision()}
    if workload.shape == "calls":
        return {"http": _http_calls(workload.size, slow_url), "model": _model_calls(workload.size)}
    build = {"chain": _chain, "loop": _loop, "map": _map}[workload.shape]
    return {"pure": build(workload.size, writes=False), "writes": build(workload.size, writes=True)}


def _flow(**permissions: object) -> Flow:
    return Flow(f"flow-{uuid4().hex}", permissions=permissions, stateSchema=LINES)


def _adding_one(to: str, writes: bool) -> tuple[str, dict]:
    if writes:
        return "tool-call", {"tool": "count/add_one", "arguments": {"n": expr(to)}}
    return "set", {"n": expr(f"{to} + 1")}


def _chain(size: int, writes: bool) -> Form:
    flow, total = _flow(tools=TOOLS), "input"
    for number in range(size):
        kind, given = _adding_one(total, writes)
        (flow.then if number else flow.add)(f"s{number}", kind, input=given)
        total = f"nodes.s{number}.output.n"
    return flow.then("z", "end", input=expr(total)), 0


def _loop(size: int, writes: bool) -> Form:
    """A `set` node cannot make random text, so the pure form is sent its lines as input."""
    if writes:
        call = {"tool": "count/line", "arguments": {"n": expr("iteration")}}
        body = Flow().add("append", "tool-call", input=call, write={"lines": expr("output.text")})
    else:
        body = Flow().add("append", "set", input=expr("input[iteration]"), write={"lines": expr("output")})
    flow = _flow(tools=TOOLS).add("again", "loop", while_=expr(f"state.lines | length < {size}"), body=body)
    flow.then("z", "end", input=expr("state.lines | length"))
    return flow, None if writes else [random_line() for _ in range(size)]


def _map(size: int, writes: bool) -> Form:
    kind, given = _adding_one("item", writes)
    body = Flow().add("one", kind, input=given).then("result", "end", input=expr("nodes.one.output.n"))
    flow = _flow(tools=TOOLS).add("each", "map", items=expr("input"), body=body)
    return flow.then("z", "end", input=expr("nodes.each.output | last")), list(range(size))


def _http_calls(size: int, url: str) -> Form:
    flow, total = _flow(hosts=[urlsplit(url).netloc]), "input"
    for number in range(size):
        (flow.then if number else flow.add)(f"s{number}", "http", input={"url": url, "query": {"n": expr(total)}})
        total = f"nodes.s{number}.output.body.n"
    return flow.then("z", "end", input=expr(total)), 0


def _model_calls(size: int) -> Form:
    flow = _flow().add("s0", "agent-request", input=expr("input"))
    for number in range(1, size):
        flow.then(f"s{number}", "agent-request", route="final", input=expr(f"nodes.s{number - 1}.output.reply"))
    return flow.then("z", "end", route="final", input=expr(f"nodes.s{size - 1}.output.reply | int")), 0


def _decision() -> Form:
    flow = _flow().add("review", "approval", input={"title": "Go?"})
    flow.then("after", "set", route="approved", input=expr("input + 1"))
    flow.then("z", "end", input=expr("nodes.after.output"))
    return flow.add("no", "end").connect("review", "no", route="declined"), 0
