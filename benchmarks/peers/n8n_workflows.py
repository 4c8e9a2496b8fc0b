"""The workloads as n8n workflows, each started by a webhook that answers with `n`."""

from uuid import uuid4

from benchmarks.workloads import Workload

_VERSIONS = {"set": 3.4, "if": 2.2, "webhook": 2, "httpRequest": 4.2, "wait": 1.1, "respondToWebhook": 1.1}
_RANDOM_LINE = "[...Array(200)].map(() => (Math.random() * 16 | 0).toString(16)).join('')"
_ONE_MORE = ("number", "($json.n ?? 0) + 1")


def _formula(code: str) -> str:
    return f"={{{{ {code} }}}}"


class Line:
    """Each node follows the one before."""

    def __init__(self, answers_with: str = "lastNode", columns: int = 25) -> None:
        self.path, self._columns = uuid4().hex, columns
        self.nodes: list[dict] = []
        self.connections: dict[str, dict] = {}
        self.then("webhook", path=self.path, responseMode=answers_with)

    def then(self, kind: str, **parameters: object) -> "Line":
        row, column = divmod(number := len(self.nodes), self._columns)
        node = {"name": f"Step {number}", "type": f"n8n-nodes-base.{kind}", "typeVersion": _VERSIONS.get(kind, 1)}
        node |= {"id": uuid4().hex, "webhookId": str(uuid4()), "position": [column * 240, row * 200]}
        self.nodes.append(node | {"parameters": parameters})
        return self.link(number - 1, number) if number else self

    def link(self, source: int, target: int) -> "Line":
        """From the source's next free output."""
        outputs = self.connections.setdefault(f"Step {source}", {"main": []})["main"]
        outputs.append([{"node": f"Step {target}", "type": "main", "index": 0}])
        return self

    def setting(self, **fields: tuple[str, str]) -> "Line":
        rows = [{"id": key, "name": key, "type": kind, "value": _formula(code)} for key, (kind, code) in fields.items()]
        return self.then("set", assignments={"assignments": rows})

    def document(self, *, saves_each_step: bool = False) -> dict:
        settings = {"executionOrder": "v1", "saveExecutionProgress": saves_each_step}
        return {"name": self.path, "nodes": self.nodes, "connections": self.connections, "settings": settings}


def chain(size: int, columns: int = 25) -> Line:
    line = Line(columns=columns)
    for _ in range(size):
        line.setting(n=_ONE_MORE)
    return line


def _loop(size: int) -> Line:
    is_short = {"leftValue": _formula("$json.n"), "operator": {"type": "number", "operation": "lt"}, "rightValue": size}
    conditions = {"combinator": "and", "conditions": [is_short], "options": {"typeValidation": "strict", "version": 2}}
    line = Line().setting(n=_ONE_MORE, lines=("array", f"[...($json.lines ?? []), {_RANDOM_LINE}]"))
    return line.then("if", conditions=conditions).link(2, 1).setting(n=("number", "$json.lines.length"))


def _calls(size: int, url: str) -> Line:
    line = Line()
    for _ in range(size):
        line.then("httpRequest", url=f"={url}/?n={{{{ $json.n ?? 0 }}}}")
    return line


def _decision() -> Line:
    line = Line("responseNode").setting(resume=("string", "$execution.resumeUrl")).then("respondToWebhook")
    return line.then("wait", resume="webhook", responseMode="lastNode").setting(n=_ONE_MORE)


def workflow_for(workload: Workload, slow_url: str) -> Line:
    if workload.shape == "calls":
        return _calls(workload.size, slow_url)
    return (
        _decision() if workload.shape == "decision" else {"chain": chain, "loop": _loop}[workload.shape](workload.size)
    )
