"""What goes wrong when branches run side by side: two writes to one key, or two ends."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from runtime.checker.allowance import Allowance
from runtime.checker.outline import Area, Outline, Site
from runtime.checker.reach import Table, bits_of
from runtime.language.problems import Problem
from runtime.nodes.end import End
from runtime.nodes.join import Join
from runtime.nodes.loop import Loop
from runtime.nodes.map import Map

REDUCER_FIX = "Give the key a reducer such as append, or write it once, after {}."


@dataclass(slots=True)
class Writer:
    site: Site
    """The node that writes, which may be inside the container that stands for it."""
    is_certain: bool


Writers = dict[str, dict[Site, Writer]]
"""By `replace` key, and then by the node of one area that writes it or holds a node that does."""


def check_parallel(outline: Outline) -> Iterator[Problem]:
    replaced = {key for key, each in (outline.state_keys or {}).items() if each.get("reducer", "replace") == "replace"}
    writers: dict[Area, Writers] = {}
    for area in reversed(outline.areas):
        writers[area] = _writers_in(area, replaced, writers)
        if area.is_whole:
            yield from _conflicts_between_items(area, writers[area])
            if any(_forks(area)):
                yield from _multiple_ends(area)
                yield from _conflicts_between_branches(area, writers[area], outline.allowance)


def _forks(area: Area) -> Iterator[list[Site]]:
    reachable = (site for site in area.sites if site.bit & area.reach.reachable)
    return (targets for site in reachable for targets in site.edges.values() if len(targets) > 1)


def stopping_ends(area: Area) -> int:
    return bits_of(site for site in area.sites if isinstance(site.node, End) and (site.node.stop or site.doubts))


def _with_others(targets: list[Site], table: Table) -> Iterator[tuple[Site, int]]:
    """Each branch of a fork, with what the table holds for its other branches."""
    once = twice = 0
    for target in targets:
        twice |= once & table[target]
        once |= table[target]
    return ((target, twice | once & ~table[target]) for target in targets)


def alongside(area: Area) -> Table:
    """The nodes that may run in a branch parallel to each node's."""
    reach, table = area.reach, dict.fromkeys(area.sites, 0)
    for site in reach.order:
        if type(site.node) is Join:
            table[site] &= ~reach.onwards[site]
        for targets in site.edges.values() if site.bit & reach.reachable else ():
            for target, others in _with_others(targets, reach.onwards):
                if reach.rank[target] > reach.rank[site]:
                    table[target] |= table[site] | others
    return {site: bits & ~reach.onwards[site] & ~reach.earlier[site] for site, bits in table.items()}


def _sure_clashes(area: Area, rivals: Table) -> dict[Site, Site]:
    """Nodes that are sure to run beside one of their rivals once some fork is passed. One may be its own rival."""
    reach, watched = area.reach, bits_of(site for site in rivals if rivals[site])
    stops = watched and stopping_ends(area)
    clashes: dict[Site, Site] = {}
    for targets in _forks(area) if watched else ():
        if not any(reach.certain[target] & watched for target in targets):
            continue
        if stops and any(reach.onwards[target] & stops for target in targets):
            continue  # A race: the loser may never get that far.
        for target, others in _with_others(targets, reach.certain):
            for site in area.members(reach.certain[target] & watched):
                if (rivals[site] & others & ~site.bit) or (
                    rivals[site] & others & reach.certain_before_joins[target] & ~reach.upstream[site]
                ):
                    clashes[site] = next(area.members(rivals[site] & others & ~site.bit), site)
                    watched &= ~site.bit
    return clashes


def _multiple_ends(area: Area) -> Iterator[Problem]:
    ends = [site for site in area.sites if type(site.node) is End and not site.survives_failure]
    clashes = _sure_clashes(area, dict.fromkeys(ends, bits_of(ends)))
    for site, other in _each_pair_once(clashes):
        if site is other:
            message = f'Parallel branches each lead to "{site.id}", so it is reached twice.'
        else:
            message = f'Parallel branches reach both "{other.id}" and "{site.id}".'
        fix = 'Join the branches before one end, or set "stop: true" to let the first win.'
        yield site.problem("multiple-ends", message, fix)


def _each_pair_once(clashes: dict[Site, Site]) -> Iterator[tuple[Site, Site]]:
    return ((site, other) for site, other in clashes.items() if other.bit <= site.bit or clashes.get(other) is not site)


def _writers_in(area: Area, replaced: set[str], inner: dict[Area, Writers]) -> Writers:
    writers: Writers = defaultdict(dict)
    for site in area.sites:
        if not site.bit & area.reach.reachable:
            continue
        for key in inner[site.body] if site.body else ():
            assert site.body
            held = _surest(site.body, inner[site.body][key])
            writers[key][site] = Writer(held.site, held.is_certain and isinstance(site.node, Loop))
        for key in site.node.write:
            if key in replaced:
                takes_main_route = not any(map(site.is_optional, site.edges))
                writers[key][site] = Writer(site, takes_main_route and not site.survives_failure)
    return writers


def _surest(body: Area, writers: dict[Site, Writer]) -> Writer:
    """One of a key's writers, and whether every pass of the body writes that key."""
    always = body.reach.certain[body.start] if body.start and not stopping_ends(body) else 0
    sure = (writer for site, writer in writers.items() if writer.is_certain and site.bit & always)
    return next(sure, Writer(next(iter(writers.values())).site, is_certain=False))


def _conflict(writer: Writer, key: str, message: str, fix: str) -> Problem:
    return writer.site.problem(
        "state-conflict", message, fix, ("write", key), "error" if writer.is_certain else "warning"
    )


def _conflicts_between_items(body: Area, writers: Writers) -> Iterator[Problem]:
    container = body.container
    if container is None or not isinstance(container.node, Map):
        return
    if isinstance(container.node.items, list) and len(container.node.items) < 2:
        return
    for key in writers:
        writer = _surest(body, writers[key])
        message = f'Items of "{container.id}" {"each" if writer.is_certain else "may each"} replace "{key}".'
        yield _conflict(writer, key, message, REDUCER_FIX.format("the map"))


def _conflicts_between_branches(area: Area, writers: Writers, allowance: Allowance) -> Iterator[Problem]:
    beside, repeated = (alongside(area), _repeated(area)) if writers else ({}, 0)
    for key, by_site in allowance.within(writers.items()):
        everyone = bits_of(by_site)
        sure = bits_of(site for site, writer in by_site.items() if writer.is_certain)
        clashes = _sure_clashes(area, {site: beside[site] & sure | site.bit & repeated for site in area.members(sure)})
        possible = {site: next(area.members(rivals)) for site in by_site if (rivals := beside[site] & everyone)}
        for site, other in _each_pair_once(possible | clashes):
            one, two = by_site[site].site.id, by_site[other].site.id
            who = f'"{one}" runs once for each branch, and' if site is other else f'"{two}" and "{one}" can both'
            message = f'In parallel branches, {who} replace{"s" if site is other else ""} "{key}", so a write is lost.'
            writer = Writer(by_site[site].site, site in clashes)
            yield _conflict(writer, key, message, REDUCER_FIX.format("a join"))


def _repeated(area: Area) -> int:
    """The nodes that two branches of one fork are sure to start, with no join between."""
    bits = 0
    for targets in _forks(area):
        for target, others in _with_others(targets, area.reach.certain):
            bits |= area.reach.certain_before_joins[target] & others
    return bits
