"""The document as a graph of linked objects, which every check reads."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain, count
from typing import Literal

from runtime.checker.allowance import Allowance
from runtime.checker.catalogue import Catalogue
from runtime.checker.reach import Reach
from runtime.checker.salvage import Doubts
from runtime.language.data import JsonObject
from runtime.language.document import ToolPermission, Workflow
from runtime.language.problems import Path, Problem
from runtime.language.wording import closest
from runtime.nodes.base import Node
from runtime.nodes.child_workflow import ChildWorkflow
from runtime.nodes.graph import Connection, Container, Graph
from runtime.nodes.map import Map
from runtime.nodes.tool_call import ToolCall

Severity = Literal["error", "warning"]
MOST_GUESSES = 200


@dataclass(slots=True, eq=False)
class Site:
    """A node in its place."""

    node: Node
    id: str
    path: Path
    area: "Area"
    bit: int
    """Sets of an area's sites are integers, with this bit for this site."""
    doubts: set[str] | None
    main: tuple[str, ...] | None = None
    """None if its main routes are unknown."""
    edges: dict[str, list["Site"]] = field(default_factory=dict)
    sources: list[tuple["Site", str]] = field(default_factory=list)
    body: "Area | None" = None
    choices: list[list["Site"]] = field(default_factory=list)
    """For each route that it can take without failing, the nodes that start."""
    is_placed: bool = False
    """Whether the connections say where it runs."""

    def settle(self) -> None:
        """Call once its area is connected."""
        self.is_placed = self.area.is_whole and self.area.by_id[self.id] is self
        if self.main is None:
            has_open_route = bool(self.doubts) or all(map(self.is_optional, self.edges))
        else:
            has_open_route = not self.main or bool(self.open_routes)
        self.choices = [*self.edges.values(), []] if has_open_route else list(self.edges.values())

    @property
    def unnamed_route(self) -> str | None:
        """The route that a connection takes if it names none."""
        if type(self.node) is ToolCall or (self.main is None and not self.doubts):
            return "next"
        return self.main[0] if self.main and len(self.main) == 1 else None

    @property
    def open_routes(self) -> list[str]:
        """Main routes with no connection. A tool's outcomes fall back on `next`."""
        if "next" in self.edges and type(self.node) is ToolCall:
            return []
        return [route for route in self.main or () if route not in self.edges]

    def is_optional(self, route: str) -> bool:
        return self.node.routes.is_optional(route)

    @property
    def survives_failure(self) -> bool:
        """Whether the workflow can go on if this step fails."""
        return "error" in self.edges or self.area.survives_failure

    def outwards(self) -> Iterator["Site"]:
        """This site, then each container around it."""
        site: Site | None = self
        while site:
            yield site
            site = site.area.container

    def inwards(self) -> Iterator["Site"]:
        """This site, then those of its body at any depth."""
        yield self
        for inner in self.body.sites if self.body else ():
            yield from inner.inwards()

    def earlier(self) -> list["Site"]:
        """The other nodes of its area that lead to it without passing through it, the nearest first."""
        found = {self: None}
        waiting = [self]
        for site in waiting:
            fresh = [source for source, _ in site.sources if source not in found]
            found |= dict.fromkeys(fresh)
            waiting += fresh
        return list(found)[1:]

    def readable(self) -> list["Site"]:
        """The other nodes whose results it can read, the nearest first."""
        return [source for reader in self.outwards() for source in reader.earlier()]

    def problem(self, code: str, message: str, fix: str, path: Path = (), severity: Severity = "error") -> Problem:
        return Problem(code=code, message=message, fix=fix, node=self.id, path=self.path + path, severity=severity)


@dataclass(slots=True)
class Link:
    """A connection. An end that is misspelt is the node that was probably meant."""

    written: Connection
    path: Path
    source: Site | None
    target: Site | None


@dataclass(eq=False)
class Area:
    """The top level, or a body."""

    graph: Graph
    path: Path
    container: Site | None
    is_whole: bool
    """False if its start, nodes or connections cannot all be read."""
    sites: list[Site] = field(default_factory=list)
    by_id: dict[str, Site] = field(default_factory=dict)
    links: list[Link] = field(default_factory=list)
    start: Site | None = None
    has_every_id: bool = True

    @cached_property
    def reach(self) -> Reach:
        return Reach(self)

    @property
    def survives_failure(self) -> bool:
        if self.container is None:
            return False
        node = self.container.node
        return self.container.survives_failure or (isinstance(node, Map) and node.on_item_error != "fail")

    def members(self, bits: int) -> Iterator[Site]:
        while bits:
            lowest = bits & -bits
            yield self.sites[lowest.bit_length() - 1]
            bits ^= lowest


class Outline:
    def __init__(
        self, workflow: Workflow, catalogue: Catalogue, doubts: Doubts, allowance: Allowance | None = None
    ) -> None:
        self.workflow = workflow
        self.catalogue = catalogue
        self.doubts = doubts
        self.allowance = allowance or Allowance()
        self.sites: list[Site] = []
        self.areas: list[Area] = []
        self.by_id: dict[str, Site] = {}
        self._guesses = 0
        self._edges: set[tuple[Site, str, Site]] = set()
        self.top = self._area(workflow, (), None)

    def doubts_field(self, key: str) -> bool:
        return key in self.doubts.get((), ())

    @cached_property
    def state_keys(self) -> dict[str, JsonObject] | None:
        """Each key's schema, or None if the declaration cannot be read."""
        declared = (self.workflow.state_schema or {}).get("properties", {})
        if self.doubts_field("stateSchema") or not isinstance(declared, dict):
            return None
        return {key: schema if isinstance(schema, dict) else {} for key, schema in declared.items()}

    def permission(self, name: object) -> ToolPermission | None:
        return self.workflow.permissions.find_tool(name) if isinstance(name, str) else None

    def free_id(self, wish: str) -> str:
        """An id that no node has, and that an expression can read with a dot."""
        stem = re.sub(r"\W", "_", wish)[:80]
        return next(name for name in chain([stem], (f"{stem}_{n}" for n in count(2))) if name not in self.by_id)

    def _area(self, graph: Graph, path: Path, container: Site | None) -> Area:
        area = Area(graph, path, container, self.doubts.get(path, set()).isdisjoint(Graph.model_fields))
        self.areas.append(area)
        for index, node in enumerate(graph.nodes or ()):
            self._add_site(area, node, (*path, "nodes", index))
        area.start = self._find(area, graph.start)
        area.has_every_id = graph.nodes is not None and all(site.node.id is not None for site in area.sites)
        area.is_whole &= area.has_every_id and area.start is not None
        for index, connection in enumerate(graph.connections):
            self._connect(area, connection, (*path, "connections", index))
        for site in self.allowance.within(area.sites):
            site.main = self._main_routes(site)
        for link in area.links:
            self._add_edge(link)
        for site in area.sites:
            site.settle()
        return area

    def _add_site(self, area: Area, node: Node, path: Path) -> None:
        site = Site(node, node.id or f"nodes[{path[-1]}]", path, area, 1 << len(area.sites), self.doubts.get(path))
        area.sites.append(site)
        self.sites.append(site)
        area.by_id.setdefault(site.id, site)
        self.by_id.setdefault(site.id, site)
        if isinstance(node, Container) and node.body:
            site.body = self._area(node.body, (*path, "body"), site)

    def _find(self, area: Area, name: str | None) -> Site | None:
        if name is None or name in area.by_id:
            return area.by_id.get(name or "")
        self._guesses += 1
        return area.by_id.get(closest(name, area.by_id) or "") if self._guesses <= MOST_GUESSES else None

    def _connect(self, area: Area, connection: Connection, path: Path) -> None:
        area.is_whole &= not self.doubts.get(path)
        area.links.append(Link(connection, path, self._find(area, connection.source), self._find(area, connection.to)))

    def _main_routes(self, site: Site) -> tuple[str, ...] | None:
        node = site.node
        if site.doubts and not site.doubts.isdisjoint(("type", "cases", "workflow")):
            return None
        if type(node) is ChildWorkflow:
            child = self.catalogue.workflows.get(node.workflow)
            return tuple(child.outcome_names) if child else None
        if type(node) is ToolCall:
            permission = self.permission(node.input.get("tool") if isinstance(node.input, dict) else None)
            tool = permission and self.catalogue.describe(permission.tool)
            return (tool.outcomes or node.routes.main) if tool else None
        return node.own_routes().main

    def _add_edge(self, link: Link) -> None:
        if link.source is None:
            return
        site = link.source
        # Where the route cannot be told, the connection is a route of its own, and so parallel to no other.
        route = link.written.route or site.unnamed_route or f"?{link.path[-1]}"
        targets = site.edges.setdefault(route, [])
        if link.target and (site, route, link.target) not in self._edges:
            self._edges.add((site, route, link.target))
            targets.append(link.target)
            link.target.sources.append((site, route))
