"""Small workflows for the checker, written on a few lines."""

from runtime.checker import Catalogue, check
from runtime.language.loader import to_workflow
from runtime.language.yaml_text import parse_yaml


def document(nodes, links="", **top):
    """`nodes` is a YAML map from id to fields, of type `set` by default. `links` reads `a>b b:true>c`."""
    return {"name": "test", **graph(nodes, links), **top}


def graph(nodes, links=""):
    written = parse_yaml(nodes).data if isinstance(nodes, str) else nodes
    connections = []
    for link in links.split():
        source, to = link.split(">")
        name, _, route = source.partition(":")
        connections.append({"from": name, "to": to} | ({"route": route} if route else {}))
    listed = [{"id": name, "type": "set", **(fields or {})} for name, fields in written.items()]
    return {"start": listed[0]["id"], "nodes": listed, "connections": connections}


def problems(nodes, links="", *, tools=(), children=(), **top):
    workflows = {child["name"]: to_workflow(child) for child in children}
    return check(document(nodes, links, **top), catalogue=Catalogue({tool.name: tool for tool in tools}, workflows))


def codes(nodes, links="", **options):
    """A warning ends in a question mark."""
    return sorted(each.code + "?" * (each.severity == "warning") for each in problems(nodes, links, **options))


def closed(**properties):
    properties = {key: {"type": each} if isinstance(each, str) else each for key, each in properties.items()}
    return {"type": "object", "additionalProperties": False, "required": list(properties), "properties": properties}
