"""From the start as far as one node: what leads to it runs, and nothing else does."""

from editor.authoring.partial.excerpt import Excerpt, excerpt, link, stopped_after
from editor.authoring.reading import Reading
from editor.problems import Refusal
from runtime.checker.outline import Site
from runtime.language.data import JsonObject

_ONE_PASS: dict[str, JsonObject] = {"loop": {"while": False}, "on-trigger": {"until": True}}


def up_to(reading: Reading, target: Site) -> Excerpt:
    node, graph = reading.written(target), {}
    for site in target.outwards():
        graph = _graph(reading, site, node)
        if container := site.area.container:
            # What the container makes of its body's result no longer applies.
            cut = {"body": graph, "write": {}, "outputSchema": None}
            node = reading.written(container) | _ONE_PASS.get(container.node.type, {}) | cut
    live = {inner.id for site in (target, *target.readable()) for inner in site.inwards()}
    return excerpt(reading, target, "up to", graph, {}, live | {site.id for site in target.outwards()})


def _graph(reading: Reading, last: Site, node: JsonObject) -> JsonObject:
    earlier, start = last.earlier(), last.area.start
    kept = {last, *earlier}
    if start is None or start not in kept:
        detail = f'Nothing leads from the start to "{last.id}". Connect a node to it, or make it the start.'
        raise Refusal(409, "unreachable", detail)
    nodes, connections = stopped_after(last, node)
    aside = f"not.run.{last.id}"[:100]
    connections += [
        link(site.id, route, target.id if target in kept else aside)
        for site in earlier
        for route, targets in site.edges.items()
        for target in [each for each in targets if each in kept] or targets[:1]
    ]
    nodes += [{"id": aside, "type": "set", "label": "Not run"}] * any(each["to"] == aside for each in connections)
    return {"start": start.id, "nodes": [*map(reading.written, reversed(earlier)), *nodes], "connections": connections}
