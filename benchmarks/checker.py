"""Times the checker on a workflow of every-day nodes: python -m benchmarks.checker [NODES]"""

import json
import statistics
import sys
import time

from runtime.checker import check
from runtime.language.data import JsonObject
from runtime.language.values import compile_value

EDITS = 30
STAGE_SIZE = 10


def stage(n: int, total: str) -> tuple[list[JsonObject], list[str]]:
    """Ten nodes with a fork, a join, a choice and a cycle. No two stages share an expression."""
    reply = {"type": "object", "additionalProperties": False, "properties": {f"score{n}": {"type": "number"}}}
    url = f"https://api.example.com/{n}/{{{{ input.order | urlencode }}}}"
    score = f"nodes.both{n}.output.rate{n}.reply.score{n}"
    post = {"method": "POST", "url": "https://api.example.com", "body": {"expr": f"nodes.sum{n}.output"}}
    nodes = [
        {"id": f"fork{n}", "type": "set", "input": {"total": {"expr": f"{total} + {n}"}, "note": "plain"}},
        {"id": f"fetch{n}", "type": "http", "input": {"url": {"template": url}}},
        {"id": f"rate{n}", "type": "agent-request", "input": {"expr": f"nodes.fork{n}.output"}, "replySchema": reply},
        {"id": f"both{n}", "type": "join"},
        {"id": f"good{n}", "type": "condition", "when": {"expr": f"{score} > 3"}, "write": {"log": f"stage {n}"}},
        {"id": f"pause{n}", "type": "sleep", "duration": "5m"},
        {
            "id": f"sum{n}",
            "type": "set",
            "input": {"total": {"expr": f"(nodes.fork{n}.output.total + {score}) | round"}},
        },
        {"id": f"ask{n}", "type": "approval", "input": {"title": {"template": f"Pay {{{{ nodes.sum{n}.output }}}}?"}}},
        {"id": f"post{n}", "type": "http", "input": post},
        {"id": f"tidy{n}", "type": "code", "source": f"def main(input):\n    return {n}\n"},
    ]
    links = "fork>fetch fork>rate fetch>both rate>both both>good good:false>pause pause>fork good:true>sum sum>ask"
    return nodes, f"{links} ask:approved>post ask:declined>tidy post>tidy".split()


def workflow(size: int) -> JsonObject:
    nodes, connections = [], []
    for n in range(size // STAGE_SIZE):
        added, links = stage(n, f"nodes.sum{n - 1}.output.total" if n else "input.amount")
        nodes += added
        connections += [{"from": f"tidy{n - 1}", "to": f"fork{n}"}] if n else []
        for link in links:
            source, to = link.split(">")
            name, _, route = source.partition(":")
            connections.append({"from": f"{name}{n}", "to": f"{to}{n}"} | ({"route": route} if route else {}))
    return {
        "name": "large",
        "inputSchema": {"properties": {"order": {"type": "string"}, "amount": {"type": "number"}}},
        "stateSchema": {"properties": {"log": {"default": [], "reducer": "append"}}},
        "permissions": {"hosts": ["api.example.com"]},
        "start": "fork0",
        "nodes": nodes,
        "connections": connections,
    }


def milliseconds(document: JsonObject, expected: list[str]) -> float:
    document = json.loads(json.dumps(document))
    began = time.perf_counter()
    problems = check(document)
    taken = time.perf_counter() - began
    assert [problem.code for problem in problems] == expected, problems
    return taken * 1000


def while_typing(document: JsonObject, expected: list[str]) -> float:
    times = []
    for edit in range(EDITS):
        document["nodes"][0]["input"]["total"] = {"expr": f"input.amount + {edit}.5"}
        times.append(milliseconds(document, expected))
    return statistics.median(times)


def microseconds_to_evaluate(source: str) -> float:
    compute, names = compile_value({"expr": source}), {"nodes": {"a": {"output": {"n": 1}}}}
    began = time.perf_counter()
    for _ in range(100_000):
        compute(names)
    return (time.perf_counter() - began) * 10


def main(size: int) -> None:
    document = workflow(size)
    print(f"{size} nodes, first check in the process: {milliseconds(document, []):.0f} ms")
    print(f"again after each edit, median: {while_typing(document, []):.0f} ms")
    document["nodes"][1]["lable"] = "Fetch"
    print(f"the same with a bad field: {while_typing(document, ['unknown-field']):.0f} ms")
    print(f"evaluating nodes.a.output.n + 1: {microseconds_to_evaluate('nodes.a.output.n + 1'):.1f} µs")


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 500)
