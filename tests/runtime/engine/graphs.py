"""Seeded random workflows with cycles, joins, waits, failures and nested bodies."""

import random
from itertools import count

STATE = {"properties": {"log": {"default": [], "reducer": "append"}, "last": {}}}


class Builder:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.ids = count()
        self.counters = {}

    def workflow(self):
        graph = self.graph(depth=0)
        state = {"properties": STATE["properties"] | self.counters}
        permissions = {"tools": [{"tool": "t/read"}, {"tool": "t/write"}, {"tool": "t/risky"}]}
        return {
            "name": "generated",
            "stateSchema": state,
            "permissions": permissions,
            "budget": {"steps": 120},
            **graph,
        }

    def graph(self, depth):
        nodes = [self.node(depth) for _ in range(self.random.randint(2, 7 - 2 * depth))]
        if self.random.random() < 0.7:
            nodes.append({"id": f"n{next(self.ids)}", "type": "end", "input": {"expr": "state.log"}})
            nodes[-1]["stop"] = self.random.random() < 0.4
        connections = [edge for at in range(len(nodes)) for edge in self.edges(nodes, at)]
        return {"start": nodes[0]["id"], "nodes": nodes, "connections": connections}

    def edges(self, nodes, at):
        node, later = nodes[at], nodes[at + 1 :]
        routes = {"end": [], "condition": ["false"], "approval": ["approved", "declined", "timeout"]}
        extra = {"loop": ["exhausted"], "await-signal": ["timeout"], "on-trigger": ["timeout"]}.get(node["type"], [])
        for route in [*routes.get(node["type"], [None]), *extra, *["error"] * (self.random.random() < 0.4)]:
            targets = {self.random.choice(later[:3])["id"] for _ in range(self.random.choice([1, 1, 2])) if later}
            yield from ({"from": node["id"], "route": route, "to": to} for to in sorted(targets))
        if node["type"] == "condition":
            yield {"from": node["id"], "route": "true", "to": self.random.choice(nodes[: at + 1])["id"]}

    def node(self, depth):
        name = f"n{next(self.ids)}"
        kinds = ["set", "set", "join", "join", "condition", "tool", "tool", "approval", "sleep", "signal", "faulty"]
        kind = self.random.choice(kinds + ["map", "loop", "trigger"] * (depth < 2))
        node = {"id": name, "write": {"log": name}} | self.fields(kind, name, depth)
        if self.random.random() < 0.1:
            node["write"] = node["write"] | {"last": name}
        if self.random.random() < 0.25:
            node["retry"] = {"attempts": 2, "backoff": "7s"}
        return node

    def fields(self, kind, name, depth):
        seconds = f"{self.random.randint(1, 900)}s"
        match kind:
            case "condition":
                self.counters[name] = {"default": 0, "reducer": "add"}
                return {"type": "condition", "when": {"expr": f"state.{name} < 2"}, "write": {name: 1}}
            case "tool":
                tool = self.random.choice(["t/read", "t/write", "t/risky"])
                return {"type": "tool-call", "input": {"tool": tool, "arguments": {"node": name}}}
            case "approval":
                return {"type": "approval", "timeout": seconds}
            case "sleep":
                return {"type": "sleep", "duration": seconds}
            case "signal":
                return {"type": "await-signal", "signal": "go", "timeout": seconds}
            case "faulty":
                return {"type": "set", "input": {"expr": "1 / (state.log | length % 3)"}}
            case "map":
                on_error = self.random.choice(["fail", "skip", "collect"])
                timeout = {"timeout": seconds} if self.random.random() < 0.3 else {}
                fields = {"items": [1, 2, 3], "concurrency": 2, "onItemError": on_error, **timeout}
                return {"type": "map", "body": self.graph(depth + 1), **fields}
            case "loop":
                fields = {"while": {"expr": "iteration < 1"}, "maxIterations": self.random.randint(1, 2)}
                return {"type": "loop", "body": self.graph(depth + 1), **fields}
            case "trigger":
                return {"type": "on-trigger", "signal": "go", "timeout": seconds, "body": self.graph(depth + 1)}
        return {"type": kind}


def generated_workflow(seed):
    return Builder(seed).workflow()
