"""Repairs to nodes and connections."""

from collections.abc import Iterator

from runtime.checker.repairs.case import Case, remove
from runtime.language.problems import Repair


def remove_connection(case: Case) -> Iterator[Repair]:
    path = case.problem.path
    if len(path) > 2 and path[-3] == "connections" and path[-1] in ("from", "to", "route"):
        yield Repair("Remove the connection", [remove(path[:-1])])


def rename_duplicate(case: Case) -> Iterator[Repair]:
    if case.problem.node:
        name = case.outline.free_id(case.problem.node)
        yield Repair(f'Rename it to "{name}"', [case.put(case.problem.path, name)])


def end_route(case: Case) -> Iterator[Repair]:
    if (site := case.site) and (route := case.word):
        end = {"id": case.outline.free_id(f"end_{route}"), "type": "end", "label": f"End: {route}"}
        if site.area.container is None and route in (case.outline.workflow.outcomes or ()):
            end["outcome"] = route
        nodes = case.append((*site.area.path, "nodes"), end)
        connections = case.append((*site.area.path, "connections"), {"from": site.id, "route": route, "to": end["id"]})
        yield Repair(f'End the "{route}" route', nodes + connections)
