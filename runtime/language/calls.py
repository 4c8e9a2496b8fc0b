"""The nodes of a document and the workflows that it calls, read without trusting it to be valid."""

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
    for index, node in enumerate(field_of(graph, "nodes", list)):
        if isinstance(node, dict):
            yield (*path, "nodes", index), node
            yield from nodes_of(node.get("body"), (*path, "nodes", index, "body"))


def calls_of(document: JsonObject) -> Iterator[Call]:
    for path, node in nodes_of(document):
        if node.get("type") == "child-workflow" and (name := field_of(node, "workflow", str)):
            yield Call(name, (*path, "workflow"), node=field_of(node, "id", str) or None)
    for index, permission in enumerate(field_of(document.get("permissions"), "tools", list)):
        toolset, _, name = field_of(permission, "tool", str).partition("/")
        if toolset == "workflow" and name:
            yield Call(name, ("permissions", "tools", index, "tool"), required=permission.get("required") is not False)


def field_of(parent: Json, key: str, kind: type) -> Json:
    """The empty value of `kind` if the field is absent or something else."""
    value = parent.get(key) if isinstance(parent, dict) else None
    return value if isinstance(value, kind) else kind()
