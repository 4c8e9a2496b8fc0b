"""Cycles with no way out."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, reduce
from operator import or_

from runtime.checker.outline import Area, Outline, Site
from runtime.checker.parallel import alongside, stopping_ends
from runtime.checker.reach import bits_of
from runtime.language.problems import Problem
from runtime.language.wording import route_through


def check_cycles(outline: Outline) -> Iterator[Problem]:
    racing = cache(_racing)
    for area in outline.areas:
        upstream = area.reach.upstream
        if not area.is_whole or not any(upstream[site] & site.bit for site in area.sites):
            continue
        for cycle in _cycles_among(_trapped(area)):
            if not any(_can_be_cut_short(site, racing) for site in cycle):
                ids = tuple(site.id for site in cycle)
                message = f"The cycle {route_through([*ids, ids[0]])} never ends: every route leads back into it."
                fix = "Add a condition with a route that leaves the cycle."
                yield replace(cycle[0].problem("no-exit", message, fix), nodes=ids)


def _trapped(area: Area) -> dict[Site, None]:
    """A node can finish if one of its routes starts only nodes that can. These are the rest."""
    trapped = dict.fromkeys(area.reach.order)
    awaited: dict[Site, list[tuple[Site, set[Site]]]] = defaultdict(list)
    free = []
    for site in area.sites:
        for targets in map(set, site.choices):
            free += [] if targets else [site]
            for target in targets:
                awaited[target].append((site, targets))
    for site in free:
        trapped.pop(site, None)
        for source, targets in awaited.pop(site, ()):
            targets.discard(site)
            free += [] if targets else [source]
    return trapped


def _cycles_among(trapped: dict[Site, None]) -> Iterator[list[Site]]:
    seen = set()
    for site in trapped:
        way = []
        while site not in seen:
            seen.add(site)
            way.append(site)
            site = next(target for target in site.choices[0] if target in trapped)
        if site in way:
            yield way[way.index(site) :]


def _racing(area: Area) -> tuple[int, int]:
    """The nodes that may run beside a stopping end, and those that lead to one."""
    if not (stops := stopping_ends(area)):
        return 0, 0
    leading = reduce(or_, (area.reach.upstream[stop] for stop in area.members(stops)))
    return bits_of(site for site, others in alongside(area).items() if others & stops), leading


def _can_be_cut_short(site: Site, racing: Callable[[Area], tuple[int, int]]) -> bool:
    """Polling for ever is fine if a race can be won meanwhile, or a container around it times out."""
    for outer in site.outwards():
        beside, leading = racing(outer.area)
        if beside & outer.bit or (leading & outer.bit and outer is site):
            return True
        if outer is not site and outer.node.timeout is not None and not outer.node.applies_timeout_itself:
            return True
    return False
