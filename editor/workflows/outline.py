"""What can be read from a document without trusting it to be valid, as a draft need not be."""

from collections.abc import Iterator
from dataclasses import dataclass

from runtime.language.data import Json, JsonObject
from runtime.language.problems import Path


@dataclass(frozen=True, slots=True)
class Call:
    """A place where a document names another workflow."""

    workflow: str
    path: Path
    node: str | None = None
    required: bool = True


def nodes_of(graph: Json, path: Path = ()) -> Iterator[tuple[Path, JsonObject]]:
    for index, node in enumerate(_field(graph, "nodes", list)):
        if isinstance(node, dict):
            yield (*path, "nodes", index), node
            yield from nodes_of(node.get("body"), (*path, "nodes", index, "body"))


def calls_of(document: JsonObject) -> Iterator[Call]:
    for path, node in nodes_of(document):
        if node.get("type") == "child-workflow" and (name := _field(node, "workflow", str)):
            yield Call(name, (*path, "workflow"), node=_field(node, "id", str) or None)
    for index, permission in enumerate(_field(document.get("permissions"), "tools", list)):
        toolset, _, name = _field(permission, "tool", str).partition("/")
        if toolset == "workflow" and name:
            yield Call(name, ("permissions", "tools", index, "tool"), required=permission.get("required") is not False)


def summary_of(document: JsonObject) -> JsonObject:
    types = [_field(node, "type", str) for _, node in nodes_of(document)]
    return {
        "title": _field(document, "title", str) or document["name"],
        "description": _field(document, "description", str),
        "categories": _texts(document, "categories"),
        "outcomes": _texts(document, "outcomes") or ["ok"],
        "nodeCount": len(types),
        "nodeTypes": list(dict.fromkeys(filter(None, types))),
    }


def active_pins(document: JsonObject, configured_roles: set[str]) -> JsonObject:
    """The pins that a test run would use now, by node id."""
    roles = {
        _field(node, "id", str): _field(node.get("model"), "role", str) or "general" for _, node in nodes_of(document)
    }
    return {
        node: pin
        for node, pin in _field(document, "pins", dict).items()
        if node in roles and not (_field(pin, "unlessModel", bool) and roles[node] in configured_roles)
    }


def without_pins(document: JsonObject) -> JsonObject:
    return {key: value for key, value in document.items() if key != "pins"}


def _field(parent: Json, key: str, kind: type) -> Json:
    """The empty value of `kind` if the field is absent or something else."""
    value = parent.get(key) if isinstance(parent, dict) else None
    return value if isinstance(value, kind) else kind()


def _texts(parent: Json, key: str) -> list[str]:
    return [item for item in _field(parent, key, list) if isinstance(item, str)]
