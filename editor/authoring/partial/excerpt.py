"""What the derived documents share."""

from dataclasses import dataclass

from editor.authoring.reading import Reading
from editor.authoring.recorded import STOP
from runtime.checker.outline import Site
from runtime.language.data import Json, JsonObject
from runtime.nodes.end import End


@dataclass(frozen=True, slots=True)
class Excerpt:
    document: JsonObject
    pins: JsonObject
    live: set[str]
    """The draft's nodes that may run, and so must have no error."""


def link(source: str, route: str | None, target: str) -> JsonObject:
    return {"from": source, "route": route, "to": target}


def stopped_after(site: Site, node: JsonObject) -> tuple[list[JsonObject], list[JsonObject]]:
    """The node and an end that gives its output, and the connections between them."""
    if node["type"] == "end":
        return [node | {"stop": True}], []
    end = stop(site, "", {"expr": f"nodes['{node['id']}'].output"})
    # An agent behaves differently when `tool` or `ask` is connected, so those stay connected.
    routes = [None, *filter(site.is_optional, site.edges)]
    return [node, end], [link(node["id"], route, end["id"]) for route in routes]


def stop(site: Site, reason: str, output: Json) -> JsonObject:
    name = f"{STOP}{reason}" + "." * (len(list(site.outwards())) - 1)
    return {"id": name, "type": "end", "label": "Stop", "outcome": "stopped", "stop": True, "input": output}


def excerpt(
    reading: Reading, target: Site, title: str, fields: JsonObject, pins: JsonObject, live: set[str]
) -> Excerpt:
    """`pins` go over the draft's own. The target's pin is left out, unless it stands in for a model that is missing."""
    is_last = isinstance(target.node, End) and target.area.container is None
    left_out = ("pins",) if is_last else ("pins", "outcomes", "outputSchema")
    kept = {key: value for key, value in reading.document.items() if key not in left_out}
    own = {
        name: pin
        for name, pin in reading.pins.items()
        if name in live and (name != target.id or (isinstance(pin, dict) and pin.get("unlessModel")))
    }
    name = f"{reading.outline.workflow.title or reading.workflow.name}: {title} {target.node.label or target.id}"
    return Excerpt(kept | fields | {"title": name}, own | pins, live)
