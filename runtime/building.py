"""Building a workflow in Python. The result is the same document that the canvas edits."""

from typing import Self

from runtime.language.data import Json, JsonObject
from runtime.language.yaml_text import dump_yaml


def expr(source: str) -> JsonObject:
    return {"expr": source}


def template(source: str) -> JsonObject:
    return {"template": source}


class Flow:
    """A workflow or, with no name, a body. Fields have the language's names; write `while_` for `while`."""

    def __init__(self, name: str | None = None, /, **fields: Json) -> None:
        self.document: JsonObject = ({"name": name} if name else {}) | fields | {"nodes": [], "connections": []}

    def add(self, node_id: str, node_type: str, /, **fields: Json) -> Self:
        """The first node added is the start."""
        own = {key.removesuffix("_"): each.document if isinstance(each, Flow) else each for key, each in fields.items()}
        self.document.setdefault("start", node_id)
        self.document["nodes"].append({"id": node_id, "type": node_type, **own})
        return self

    def then(self, node_id: str, node_type: str, /, *, route: str | None = None, **fields: Json) -> Self:
        """Adds a node, connected from the one added last."""
        last = self.document["nodes"][-1]["id"]
        return self.add(node_id, node_type, **fields).connect(last, node_id, route=route)

    def connect(self, source: str, to: str, *, route: str | None = None) -> Self:
        self.document["connections"].append({"from": source} | ({"route": route} if route else {}) | {"to": to})
        return self

    def to_yaml(self) -> str:
        return dump_yaml(self.document)
