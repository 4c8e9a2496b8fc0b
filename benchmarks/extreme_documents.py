"""Loads and checks the costliest documents within the limits: python -m benchmarks.extreme_documents [NAME…]"""

import json
import resource
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable, Iterable
from itertools import pairwise

from benchmarks.checker import workflow
from runtime.checker import check
from runtime.language.data import Json, JsonObject
from runtime.language.expressions.extent import MAX_TOKENS
from runtime.language.loader import MAX_NODES
from runtime.language.yaml_text import parse_yaml

MANY = range(MAX_NODES)


def graph(nodes: Iterable[JsonObject], links: Iterable[tuple[int, int]] | None = None, **fields: Json) -> JsonObject:
    """The nodes are in a row, unless there are `links`."""
    listed = [{"id": f"n{at}", "type": "set"} | node for at, node in enumerate(nodes)]
    connections = [{"from": f"n{one}", "to": f"n{two}"} for one, two in links or pairwise(range(len(listed)))]
    return {"name": "extreme", "start": "n0", "nodes": listed, "connections": connections, **fields}


def computing(sources: Iterable[str], form: str = "expr") -> JsonObject:
    return graph([{"input": [{form: source} for source in sources]}])


def state(keys: int) -> JsonObject:
    return {"properties": {f"k{n}": {} for n in range(keys)}}


CODE = "def main(input):\n" + " a=[1,2]+b\n" * 16_000
POST = {"type": "http", "input": {"method": "POST", "url": "https://a.example", "body": {"expr": "nodes.n0.output"}}}
DOCUMENTS: dict[str, Callable[[], JsonObject]] = {
    "everyday": lambda: workflow(MAX_NODES),
    "values": lambda: graph([{"input": [{"a": n} for n in range(145_000)]}]),
    "short-expressions": lambda: computing(f"input.a + {n}" for n in range(MAX_TOKENS // 5)),
    "long-expressions": lambda: computing(f"[{'1+1,' * 2400}{n}]" for n in range(MAX_TOKENS // 9603)),
    "templates": lambda: computing((f"{n}{'{{input.a}}' * 4000}" for n in range(MAX_TOKENS // 28_000)), "template"),
    "past-the-limit": lambda: computing(f"input.a + {n}" for n in range(140_000)),
    "prose": lambda: computing((f"{n} {{{{ input.a }}}} {'word ' * 39_000}" for n in range(24)), "template"),
    "broken-expressions": lambda: computing(f"input.a | uper{n}" for n in range(MAX_TOKENS // 5)),
    "unknown-names": lambda: graph(
        [{"input": [{"expr": f"nodes.m{n}"} for n in range(MAX_TOKENS // 3)]}, *({} for _ in range(2000))]
    ),
    "code": lambda: graph({"type": "code", "source": f"{CODE} return {n}"} for n in range(24)),
    "schemas": lambda: graph({"outputSchema": {"properties": {f"p{n}": {"pattern": f"^\\w{{20}}{n}$"}}}} for n in MANY),
    "patterns": lambda: graph({"outputSchema": {"pattern": f"\\p{{L}}{{180}}{n}"}} for n in MANY),
    "one-schema": lambda: graph([{}], inputSchema={"properties": {f"p{n}": {"minimum": n} for n in range(140_000)}}),
    "dense": lambda: graph(({} for _ in range(300)), ((one, two) for one in range(300) for two in range(300))),
    "fan": lambda: graph(({"type": "end"} if n else {} for n in MANY), ((0, n) for n in MANY[1:])),
    "writers": lambda: graph(
        ({"write": {f"k{n // 2}": 1}} for n in MANY), ((n // 2, n) for n in MANY[1:]), stateSchema=state(5000)
    ),
    "exposed": lambda: graph(
        [{"type": "await-signal", "signal": "go"}, *[POST] * (MAX_NODES - 1)], permissions={"hosts": ["a.example"]}
    ),
    "cycle": lambda: graph(
        ({"input": {"expr": f"nodes.n{(n + 1) % MAX_NODES}.output"}} for n in MANY),
        [*pairwise(MANY), (MAX_NODES - 1, 0)],
    ),
    "routes": lambda: graph(
        ({"input": {"expr": f"nodes.n{n - 1}.output"}} for n in MANY),
        connections=[
            {"from": f"n{n}", "route": route, "to": f"n{(n + 1) % MAX_NODES}"}
            for n in MANY
            for route in ("next", "error")
        ],
    ),
    "cases": lambda: graph([{"type": "switch", "cases": [{"route": f"r{n}", "when": True} for n in range(90_000)]}]),
    "tools": lambda: graph(
        ({"type": "agent-request", "input": "Hi"} for _ in MANY),
        permissions={"tools": [{"tool": f"a/t{n}"} for n in range(20_000)]},
    ),
    "bad-fields": lambda: graph({f"lable{n}": 1 for n in range(20)} for _ in MANY),
}


def measure(name: str) -> None:
    text = json.dumps(DOCUMENTS[name](), separators=(",", ":"))
    began = time.process_time()
    parsed = parse_yaml(text)
    read = time.process_time()
    codes = Counter(problem.code for problem in check(parsed.data, line_of=parsed.line_of))
    times = f"read {read - began:4.1f} s, check {time.process_time() - read:4.1f} s"
    memory = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024
    print(f"{name:19} {len(text) / 1e6:.1f} MB: {times}, {memory:4} MB at most, {dict(codes)}")


if __name__ == "__main__":
    for name in sys.argv[1:]:
        measure(name)
    for name in () if sys.argv[1:] else DOCUMENTS:  # Each in a process of its own, for its memory and cold caches.
        subprocess.run([sys.executable, "-m", "benchmarks.extreme_documents", name], check=True)
