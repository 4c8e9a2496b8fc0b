"""A document as a file that depends on what it holds, and not on the order in which that was added."""

from collections.abc import Iterable

from editor.workflows.outline import nodes_of
from runtime.language.data import Json, JsonObject
from runtime.language.document import Permissions, ToolPermission, Workflow
from runtime.language.yaml_text import dump_yaml
from runtime.nodes import NODE_TYPES
from runtime.nodes.base import Node
from runtime.nodes.fields import Part
from runtime.nodes.graph import Connection, Graph
from runtime.playbooks.document import STEP_TYPES, BaseStep, Playbook
from runtime.playbooks.outline import is_playbook

_BY_NODE = ("pins", "layout")


def tidy_source(document: JsonObject) -> str:
    """Keys that the author named, such as a form's fields, keep their order, since it may mean something."""
    if is_playbook(document):
        return dump_yaml(_tidy_playbook(document))
    heading = [key for key in _keys_of(Workflow) if key not in (*_keys_of(Graph), *_BY_NODE)]
    tidy = _ordered(_tidy_graph(document), heading, last=_BY_NODE)
    if isinstance(permissions := tidy.get("permissions"), dict):
        tidy["permissions"] = _with_tidy_items(_ordered(permissions, _keys_of(Permissions)), "tools", ToolPermission)
    ids = [node["id"] for _, node in nodes_of(document) if isinstance(node.get("id"), str)]
    for key in _BY_NODE:
        if isinstance(entries := tidy.get(key), dict):
            tidy[key] = _ordered(entries, [*ids, *sorted(entries)])
    return dump_yaml(tidy)


def _tidy_playbook(document: JsonObject) -> JsonObject:
    tidy = _ordered(document, _keys_of(Playbook))
    if isinstance(steps := tidy.get("steps"), list):
        tidy["steps"] = [_tidy_step(step) if isinstance(step, dict) else step for step in steps]
    return tidy


def _tidy_step(step: JsonObject) -> JsonObject:
    return _ordered(step, _keys_of(STEP_TYPES.get(str(step.get("type")), BaseStep)))


def _tidy_graph(graph: JsonObject) -> JsonObject:
    tidy = _with_tidy_items(_ordered(graph, _keys_of(Graph)), "connections", Connection)
    if isinstance(nodes := tidy.get("nodes"), list):
        tidy["nodes"] = [_tidy_node(node) if isinstance(node, dict) else node for node in nodes]
    return tidy


def _tidy_node(node: JsonObject) -> JsonObject:
    common = _keys_of(Node)
    own = [key for key in _keys_of(NODE_TYPES.get(str(node.get("type")), Node)) if key not in common]
    tidy = _ordered(node, ["id", "type", "label", *own, *common], last=["body"])
    if isinstance(body := tidy.get("body"), dict):
        tidy["body"] = _tidy_graph(body)
    return tidy


def _with_tidy_items(parent: JsonObject, key: str, model: type[Part]) -> JsonObject:
    if not isinstance(items := parent.get(key), list):
        return parent
    return parent | {key: [_ordered(item, _keys_of(model)) if isinstance(item, dict) else item for item in items]}


def _keys_of(model: type[Part]) -> list[str]:
    return [field.alias or name for name, field in model.model_fields.items()]


def _ordered(entries: JsonObject, first: Iterable[str], last: Iterable[str] = ()) -> JsonObject:
    ordered: dict[str, Json] = {key: entries[key] for key in first if key in entries} | entries
    for key in last:
        if key in ordered:
            ordered[key] = ordered.pop(key)
    return ordered
