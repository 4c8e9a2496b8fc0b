"""One node on recorded data. The nodes before it are pinned stand-ins, which call nobody."""

from itertools import pairwise

from editor.authoring.partial.excerpt import Excerpt, excerpt, link, stop, stopped_after
from editor.authoring.reading import Reading
from editor.authoring.scenes import Scene
from editor.rest.problems import Refusal
from runtime.checker.outline import Site
from runtime.checker.repairs.approvals import approval_of
from runtime.engine.pins import ONE_PASS
from runtime.language.data import Json, JsonObject
from runtime.nodes.approval import Approval
from runtime.nodes.join import Join

_WHO_ANSWERS = ("assignees", "quorum", "excludeInvoker")


def one_step(reading: Reading, target: Site, scene: Scene) -> Excerpt:
    if not scene.is_reached:
        detail = f'No recent test run got as far as "{target.id}", so there is no data for it. Run up to it first.'
        raise Refusal(409, "not-reached", detail)
    steps = scene.names["nodes"]
    pins = {name: _pin(step["route"], step["error"] or step["output"]) for name, step in steps.items()}
    approvals, node = _approvals_again(reading, target, steps)
    graph: JsonObject = {}
    for site in target.outwards():
        graph = _graph(site, node, steps, approvals if site is target else [])
        if container := site.area.container:
            node = _stand_in(container) | {"type": "loop", "while": False, "body": graph}
            pins[container.id] = _pin(ONE_PASS, scene.locals)
    live = {site.id for site in target.inwards()}
    return excerpt(reading, target, "only", graph | _state(reading, scene), pins, live)


def _pin(route: str, output: Json) -> JsonObject:
    return {"steps": [{"route": route, "output": {"literal": output}}]}


def _stand_in(site: Site) -> JsonObject:
    return {"id": site.id, "type": "set", "label": site.node.label}


def _state(reading: Reading, scene: Scene) -> JsonObject:
    """The recorded state, as the state's defaults."""
    if not (held := scene.names["state"]):
        return {}
    declared = reading.outline.state_keys or {}
    properties = {key: schema | ({"default": held[key]} if key in held else {}) for key, schema in declared.items()}
    return {"stateSchema": reading.document["stateSchema"] | {"properties": properties}}


def _graph(last: Site, node: JsonObject, steps: JsonObject, approvals: list[JsonObject]) -> JsonObject:
    earlier = [site for site in reversed(last.earlier()) if site.id in steps]
    chain = [(_stand_in(site), steps[site.id]["route"]) for site in earlier]
    chain += [(approval, "approved") for approval in approvals]
    nodes, connections = stopped_after(last, node)
    connections += [link(a["id"], route, b["id"]) for (a, route), (b, _) in pairwise([*chain, (node, None)])]
    if isinstance(last.node, Join):
        taken = (link(site.id, route, last.id) for site, route in last.sources if site.id in steps)
        connections = [each for each in connections if each["to"] != last.id]
        connections += [each for each in taken if steps[each["from"]]["route"] == each["route"]]
    if approvals:
        nodes.append(stop(last, ".declined", None) | {"outcome": "declined"})
        connections += [link(approval["id"], "declined", nodes[-1]["id"]) for approval in approvals]
    nodes = [*(each for each, _ in chain), *nodes]
    return {"start": nodes[0]["id"], "nodes": nodes, "connections": connections}


def _approvals_again(reading: Reading, target: Site, steps: JsonObject) -> tuple[list[JsonObject], JsonObject]:
    """An approval was for one write, so whoever stood before this one is asked again. Also gives the target."""
    node, approvals = reading.written(target), []
    for number, guard in enumerate(_guards(reading, target, steps) if _may_write(reading, target) else ()):
        name = reading.outline.free_id(f"approval_{number + 1}")
        approval, approved = approval_of(reading.flow.probes[target], node.get("input"), name)
        approvals.append(
            approval | {key: value for key, value in reading.written(guard).items() if key in _WHO_ANSWERS}
        )
        node = node | {"input": approved}
    return approvals, node


def _guards(reading: Reading, target: Site, steps: JsonObject) -> list[Site]:
    guards = []
    for reader in target.outwards():
        reach = reader.area.reach
        for site in reader.earlier():
            is_on_the_way = site.id in steps or reach.finished.get(reader, 0) & site.bit
            is_asked = isinstance(site.node, Approval) and site.id not in reading.pins
            if is_asked and is_on_the_way and "approved" in reach.routes_between(site, reader):
                guards.append(site)
    return guards[::-1]


def _may_write(reading: Reading, target: Site) -> bool:
    probes = [reading.flow.probes[site] for site in target.inwards() if site in reading.flow.probes]
    tools = (reading.outline.catalogue.describe(each.tool) for probe in probes for each in probe.tools)
    is_direct = any(probe.sends_write or probe.children for probe in probes)
    return is_direct or any(tool is None or tool.effect != "read" for tool in tools)
