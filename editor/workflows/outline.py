"""What can be read from a document without trusting it to be valid, as a draft need not be."""

from runtime.language.calls import Call, calls_of, field_of, nodes_of
from runtime.language.data import Json, JsonObject
from runtime.playbooks.outline import is_playbook, steps_of

__all__ = [
    "Call",
    "active_pins",
    "calls_of",
    "kind_of",
    "nodes_of",
    "outcomes_of",
    "permitted_tools",
    "summary_of",
    "without_pins",
]


def summary_of(document: JsonObject) -> JsonObject:
    parts = steps_of(document) if is_playbook(document) else nodes_of(document)
    types = [field_of(part, "type", str) for _, part in parts]
    return {
        "kind": kind_of(document),
        "title": field_of(document, "title", str) or document["name"],
        "description": field_of(document, "description", str),
        "categories": _texts(document, "categories"),
        "outcomes": outcomes_of(document),
        "nodeCount": len(types),
        "nodeTypes": list(dict.fromkeys(filter(None, types))),
    }


def kind_of(document: JsonObject) -> str:
    return "playbook" if is_playbook(document) else "workflow"


def outcomes_of(document: JsonObject) -> list[str]:
    return _texts(document, "outcomes") or ["ok"]


def permitted_tools(document: JsonObject) -> list[str]:
    return [field_of(permission, "tool", str) for permission in field_of(document.get("permissions"), "tools", list)]


def active_pins(document: JsonObject, configured_roles: set[str]) -> JsonObject:
    """The pins that a test run would use now, by node id."""
    roles = {
        field_of(node, "id", str): field_of(node.get("model"), "role", str) or "general"
        for _, node in nodes_of(document)
    }
    return {
        node: pin
        for node, pin in field_of(document, "pins", dict).items()
        if node in roles and not (field_of(pin, "unlessModel", bool) and roles[node] in configured_roles)
    }


def without_pins(document: JsonObject) -> JsonObject:
    return {key: value for key, value in document.items() if key != "pins"}


def _texts(parent: Json, key: str) -> list[str]:
    return [item for item in field_of(parent, key, list) if isinstance(item, str)]
