"""What differs between two documents, down to the field. Where nodes are drawn is no difference."""

from collections.abc import Iterator, Mapping
from difflib import unified_diff
from typing import Any, Literal

from pydantic import Field

from editor.rest.shapes import Out
from editor.workflows.outline import nodes_of
from runtime.language.data import Json, JsonObject, same_json
from runtime.language.loader import UNHASHED
from runtime.language.problems import Path
from runtime.language.values import form_of
from runtime.language.yaml_text import dump_yaml
from runtime.nodes import NODE_TYPES
from runtime.playbooks.outline import is_playbook, links_of, steps_of

Change = Literal["added", "removed", "changed"]
_GRAPH = ("nodes", "connections", "steps")


class FieldChange(Out):
    path: list[str | int]
    change: Change
    before: Any = None
    after: Any = None


class NodeChange(Out):
    id: str
    change: Change
    fields: list[FieldChange] = Field([], description="Of a changed node. `inside` is the container that it is in.")


class ConnectionChange(Out):
    source: str = Field(alias="from")
    route: str | None
    to: str
    change: Change


class Difference(Out):
    nodes: list[NodeChange]
    connections: list[ConnectionChange]
    fields: list[FieldChange] = Field(description="The workflow's own, and what it pins under `children` and `tools`.")
    text: str = Field(description="A unified diff of the YAML.")


def difference(before: JsonObject, after: JsonObject, names: tuple[str, str]) -> Difference:
    before, after = (_without(document, *UNHASHED) for document in (before, after))
    lines = (dump_yaml(document).splitlines(keepends=True) for document in (before, after))
    then, now = _connections(before), _connections(after)
    ends = [(end, "removed") for end in then if end not in now] + [(end, "added") for end in now if end not in then]
    return Difference(
        nodes=list(_node_changes(_nodes(before), _nodes(after))),
        connections=[ConnectionChange(source=a, route=route, to=b, change=change) for (a, route, b), change in ends],
        fields=list(_field_changes(_without(before, *_GRAPH), _without(after, *_GRAPH), ())),
        text="".join(unified_diff(next(lines), next(lines), *names)),
    )


def _node_changes(before: Mapping[str, JsonObject], after: Mapping[str, JsonObject]) -> Iterator[NodeChange]:
    for name, node in after.items():
        if name not in before:
            yield NodeChange(id=name, change="added")
        elif fields := list(_field_changes(before[name], node, ())):
            yield NodeChange(id=name, change="changed", fields=fields)
    yield from (NodeChange(id=name, change="removed") for name in before if name not in after)


def _field_changes(before: Json, after: Json, path: Path) -> Iterator[FieldChange]:
    if _has_fields(before) and _has_fields(after):
        for key in before | after:
            if key not in before:
                yield FieldChange(path=[*path, key], change="added", after=after[key])
            elif key not in after:
                yield FieldChange(path=[*path, key], change="removed", before=before[key])
            else:
                yield from _field_changes(before[key], after[key], (*path, key))
    elif isinstance(before, list) and isinstance(after, list) and len(before) == len(after):
        for index, pair in enumerate(zip(before, after, strict=True)):
            yield from _field_changes(*pair, (*path, index))
    elif not same_json(before, after):
        yield FieldChange(path=list(path), change="changed", before=before, after=after)


def _has_fields(value: Json) -> bool:
    return isinstance(value, dict) and form_of(value) is None


def _nodes(document: JsonObject) -> dict[str, JsonObject]:
    """Each without its body's nodes and connections, which are compared for themselves."""
    if is_playbook(document):
        return {step["id"]: step for _, step in steps_of(document)}
    found = dict(nodes_of(document))
    nodes = {}
    for path, node in found.items():
        body = {"body": _without(node["body"], *_GRAPH)} if isinstance(node.get("body"), dict) else {}
        container = found.get(path[:-3])
        nodes[str(node.get("id"))] = node | body | ({"inside": container.get("id")} if container else {})
    return nodes


def _connections(document: JsonObject) -> dict[tuple[str, str | None, str], None]:
    if is_playbook(document):
        return dict.fromkeys((link.source, link.route, link.target) for link in links_of(document))
    nodes = {str(node.get("id")): node for _, node in nodes_of(document)}
    graphs = [document, *(node["body"] for node in nodes.values() if isinstance(node.get("body"), dict))]
    lists = (graph["connections"] for graph in graphs if isinstance(graph.get("connections"), list))
    listed = (each for connections in lists for each in connections if isinstance(each, dict))
    return dict.fromkeys(
        (str(each.get("from")), _route(each.get("route"), nodes.get(str(each.get("from")), {})), str(each.get("to")))
        for each in listed
    )


def _route(written: Json, source: JsonObject) -> str | None:
    """A node's only main route is the same route whether or not it is spelt out."""
    if written is not None:
        return str(written).lower() if isinstance(written, bool) else str(written)
    node_type = NODE_TYPES.get(str(source.get("type")))
    return node_type.routes.main[0] if node_type and len(node_type.routes.main) == 1 else None


def _without(document: JsonObject, *keys: str) -> JsonObject:
    return {key: value for key, value in document.items() if key not in keys}
