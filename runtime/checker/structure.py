"""Ids, connections, routes and outcomes."""

from collections.abc import Iterator

from runtime.checker.outline import Area, Link, Outline, Site
from runtime.language.problems import Path, Problem
from runtime.language.wording import advice, choose_from, closest, did_you_mean, listing
from runtime.nodes.end import End
from runtime.nodes.tool_call import ToolCall


def check_structure(outline: Outline) -> Iterator[Problem]:
    for area in outline.areas:
        yield from _unknown_node(outline, area, area.graph.start, area.start, (*area.path, "start"), area.container)
        for link in outline.allowance.within(area.links):
            yield from _check_link(outline, area, link)
    for site in outline.sites:
        if outline.by_id[site.id] is not site and site.node.id:
            message = f'More than one node has the id "{site.id}".'
            yield site.problem("duplicate-id", message, "Rename one. Ids are unique across bodies too.", ("id",))
        if site.is_placed:
            yield from _unconnected_routes(site)
        if type(site.node) is End:
            yield from _unknown_outcome(outline, site, site.node)
    for site in outline.sites:
        if site.is_placed and not site.bit & site.area.reach.reachable:
            message = f'Nothing leads from the start to "{site.id}", so it never runs.'
            yield site.problem("unreachable", message, "Connect a node to it, or remove it.", severity="warning")


def _check_link(outline: Outline, area: Area, link: Link) -> Iterator[Problem]:
    written = link.written
    if written.source not in area.by_id or written.to not in area.by_id:
        yield from _unknown_node(outline, area, written.source, link.source, (*link.path, "from"), link.target)
        yield from _unknown_node(outline, area, written.to, link.target, (*link.path, "to"), link.source)
    if link.source and link.source.id == written.source and not outline.doubts.get(link.path):
        yield from _unknown_route(link.source, link)


def _unknown_node(
    outline: Outline, area: Area, name: str | None, meant: Site | None, path: Path, beside: Site | None
) -> Iterator[Problem]:
    if name is None or name in area.by_id or not area.has_every_id:
        return
    if name in outline.by_id:
        message = f'"{name}" is not in the same body as this {"start" if path[-1] == "start" else "connection"}.'
        fix = "Connect to the node that holds the body. Connections never cross its edge."
    else:
        message = f'There is no node "{name}".'
        fix = did_you_mean(name, meant.id) if meant else "Add that node, or name another."
    yield Problem(code="unknown-node", message=message, fix=fix, node=beside.id if beside else None, path=path)


def _unknown_route(site: Site, link: Link) -> Iterator[Problem]:
    route = link.written.route
    if site.main is None or route in site.main or (route is None and site.unnamed_route):
        return
    fallback = ["next"] if isinstance(site.node, ToolCall) else []
    known = list(dict.fromkeys([*site.main, *fallback, *site.node.routes.optional, "error"]))
    if route in known:
        return
    if not site.main:
        message, fix = f'"{site.id}" is an end, so nothing can follow it.', "Remove the connection."
    elif route is None:
        message = f'A connection from "{site.id}" names no route, and that node has several.'
        fix = f'Add "route" with one of {listing(known)}.'
    else:
        message, fix = f'"{site.id}" has no route "{route}".', choose_from(route, known)
    yield Problem(code="unknown-route", message=message, fix=fix, node=site.id, path=(*link.path, "route"))


def _unconnected_routes(site: Site) -> Iterator[Problem]:
    if len(site.main or ()) < 2 or any(route.startswith("?") for route in site.edges):
        return
    for route in site.open_routes:
        message = f'The route "{route}" of "{site.id}" leads nowhere.'
        yield site.problem("unconnected-route", message, advice("Connect it, if only to an end node.", route))


def _unknown_outcome(outline: Outline, site: Site, end: End) -> Iterator[Problem]:
    declared = outline.workflow.outcome_names
    if end.outcome is None or end.outcome in declared or site.area.container or outline.doubts_field("outcomes"):
        return
    message = f'"{site.id}" ends with "{end.outcome}", which is not one of the workflow\'s outcomes.'
    choice = choose_from(end.outcome, declared)
    fix = advice(f'{choice} Or add it to "outcomes".', end.outcome, closest(end.outcome, declared))
    yield site.problem("unknown-outcome", message, fix, ("outcome",))
