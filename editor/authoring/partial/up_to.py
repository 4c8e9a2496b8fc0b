"""From the start as far as one node: what leads to it runs, and nothing else does."""

from editor.authoring.partial.excerpt import Excerpt, excerpt, link, stopped_after
from editor.authoring.reading import Reading
from editor.authoring.recorded import STOP
from editor.rest.problems import Refusal
from runtime.checker.outline import Site
from runtime.language.data import JsonObject

_ONE_PASS: dict[str, JsonObject] = {"loop": {"while": False}, "on-trigger": {"until": True}}


def up_to(reading: Reading, target: Site, *, inclusive: bool) -> Excerpt:
    """Without the target itself, it gives an unfinished node its data."""
    halt = {"id": f"{STOP}.before", "type": "join" if target.node.type == "join" else "set", "label": "Stop"}
    node, graph = reading.written(target) if inclusive else halt, {}
    for site in target.outwards():
        graph = _graph(reading, site, node)
        if container := site.area.container:
            # What the container makes of its body's result no longer applies.
            cut = {"body": graph, "write": {}, "outputSchema": None}
            node = reading.written(container) | _ONE_PASS.get(container.node.type, {}) | cut
    live = {inner.id for site in (*[target] * inclusive, *target.readable()) for inner in site.inwards()}
    live |= {site.id for site in target.outwards() if site is not target}
    return excerpt(reading, target, "up to" if inclusive else "before", graph, {}, live)


def _graph(reading: Reading, last: Site, node: JsonObject) -> JsonObject:
    earlier, start = last.earlier(), last.area.start
    kept = {site: site.id for site in earlier} | {last: node["id"]}
    if start is None or start not in kept:
        detail = f'Nothing leads from the start to "{last.id}". Connect a node to it, or make it the start.'
        raise Refusal(409, "unreachable", detail)
    nodes, connections = stopped_after(last, node)
    aside = f"not.run.{last.id}"[:100]
    connections += [
        link(site.id, route, kept.get(target, aside))
        for site in earlier
        for route, targets in site.edges.items()
        for target in [each for each in targets if each in kept] or targets[:1]
    ]
    nodes += [{"id": aside, "type": "set", "label": "Not run"}] * any(each["to"] == aside for each in connections)
    return {
        "start": kept[start],
        "nodes": [*map(reading.written, reversed(earlier)), *nodes],
        "connections": connections,
    }
