"""Which nodes of an area can, or must, run before and after which. Sets of nodes are bits in an integer."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain
from typing import TYPE_CHECKING

from runtime.nodes.join import Join

if TYPE_CHECKING:
    from runtime.checker.outline import Area, Site

Table = dict["Site", int]
EVERY = -1
NEAR = 100


def bits_of(sites: Iterable["Site"]) -> int:
    bits = 0
    for site in sites:
        bits |= site.bit
    return bits


def _targets(site: "Site") -> Iterator["Site"]:
    return chain.from_iterable(site.edges.values())


def _finish_order(root: "Site", seen: set["Site"]) -> Iterator["Site"]:
    """Depth first, without recursion, since a chain may be thousands long."""
    seen.add(root)
    way = [(root, _targets(root))]
    while way:
        for target in way[-1][1]:
            if target not in seen:
                seen.add(target)
                way.append((target, _targets(target)))
                break
        else:
            yield way.pop()[0]


class Reach:
    def __init__(self, area: "Area") -> None:
        seen: set[Site] = set()
        finished = list(_finish_order(area.start, seen)) if area.start else []
        self.reachable = bits_of(finished)
        for site in area.sites:
            if site not in seen:
                finished += _finish_order(site, seen)
        self.order = finished[::-1]
        """Every connection leads forwards in this order, except those that restart a cycle."""
        self.rank = {site: rank for rank, site in enumerate(self.order)}
        self._by_route: dict[tuple[Site, str], int] = {}

    @cached_property
    def upstream(self) -> Table:
        """The nodes with a path to each node. One on a cycle is upstream of itself."""
        table: Table = {}
        for first in self.order:
            if first in table:
                continue
            # Kosaraju: what leads back to it, and is not yet placed, shares its cycles.
            component, bits = [first], 0
            table[first] = 0
            for member in component:
                for source, _ in member.sources:
                    if source not in table:
                        table[source] = 0
                        component.append(source)
                    bits |= source.bit | table[source]
            for member in component:
                table[member] = bits
        return table

    @cached_property
    def earlier(self) -> Table:
        """As `upstream`, within one pass of any cycle."""
        table: Table = {}
        for site in self.order:
            bits = 0
            for source, _ in site.sources:
                if source in table:
                    bits |= source.bit | table[source]
            table[site] = bits
        return table

    @cached_property
    def onwards(self) -> Table:
        """Each node, and what it can lead to within one pass."""
        table: Table = {}
        for site in reversed(self.order):
            bits = site.bit
            for target in _targets(site):
                bits |= table.get(target, 0)
            table[site] = bits
        return table

    @cached_property
    def certain(self) -> Table:
        """Each node, and what is sure to run after it whichever routes are taken."""
        return self._certain(through_joins=True)

    @cached_property
    def certain_before_joins(self) -> Table:
        """What is sure to run once for every time that the node does."""
        return self._certain(through_joins=False)

    def _certain(self, *, through_joins: bool) -> Table:
        table: Table = {}
        for site in reversed(self.order):
            common = EVERY
            for targets in site.choices:
                started = 0
                for target in targets:
                    started |= table.get(target, 0)
                common &= started
            table[site] = site.bit | common if through_joins or type(site.node) is not Join else 0
        return table

    @cached_property
    def finished(self) -> Table:
        """The nodes that are sure to have finished when each reachable node starts."""
        done: Table = {}
        promised: Table = {}
        for site in self.order:
            if not site.bit & self.reachable:
                continue
            arrivals = [(source, route) for source, route in site.sources if source in done]
            finished = due = EVERY if arrivals else 0
            for source, route in arrivals:
                finished &= done[source] | source.bit
                started = promised[source]
                for sibling in source.edges[route]:
                    started |= self.certain[sibling]
                due &= started
            # A join also waits for whatever was sure to run on the way to it.
            done[site] = finished | due & self.earlier[site] if type(site.node) is Join else finished
            promised[site] = due
        return done

    def routes_between(self, source: "Site", reader: "Site") -> list[str]:
        """The routes that the latest step of `source` can have taken, when `reader` starts."""
        leading = self.upstream[reader] | reader.bit
        routes = [route for route, targets in source.edges.items() if bits_of(targets) & leading]
        if self.upstream[source] & source.bit:
            return [route for route in routes if self._follows(source, route, reader)]
        return routes

    def _follows(self, source: "Site", route: str, reader: "Site") -> bool:
        """Without passing through `source` again. Most readers are near, and for the others the search is kept."""
        if (source, route) not in self._by_route:
            found = list(source.edges[route])
            seen = set(found)
            for count, site in enumerate(found):
                if site is reader and count < NEAR:
                    return True
                for target in () if site is source else _targets(site):
                    if target not in seen:
                        seen.add(target)
                        found.append(target)
            self._by_route[source, route] = bits_of(found)
        return bool(self._by_route[source, route] & reader.bit)
