"""Paths on which data from a model or a signal reaches a write with no person in between."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

from runtime.checker.catalogue import Catalogue
from runtime.checker.flow import Flow
from runtime.checker.names import Origin
from runtime.checker.outline import Outline, Site
from runtime.checker.probe import Probe
from runtime.engine.tools import WORKFLOW_TOOLSET
from runtime.language.document import ToolPermission, Workflow
from runtime.language.problems import Problem
from runtime.language.wording import route_through
from runtime.nodes.agent_request import AgentRequest
from runtime.nodes.await_signal import AwaitSignal
from runtime.nodes.end import End
from runtime.nodes.loop import Loop
from runtime.nodes.map import Map
from runtime.nodes.on_trigger import OnTrigger
from runtime.nodes.people import Question

Moment = tuple[Site, bool]
"""A node, and whether it is finishing rather than starting."""
STAY_INSIDE = ("std/memory_", "std/read_resource")
DATA_FIELDS = ("input", "items", "carry")
MOST_SWEEPS = 50


def check_exposure(flow: Flow) -> Iterator[Problem]:
    for way, write in Exposure(flow).unguarded():
        ids = [site.id for site in way]
        if len(way) == 1:
            message = f'The model of "{ids[0]}" can call {write}, with no person asked.'
        else:
            message = f'Data from "{ids[0]}" can reach {write} with no person on the path {route_through(ids)}.'
        fix = 'Put an approval before the write, or set "consent: ask" on the permission of its tool.'
        yield replace(way[-1].problem("unguarded-write", message, fix, severity="warning"), nodes=tuple(ids))


class Exposure:
    def __init__(self, flow: Flow, *, distrust_input: bool = False) -> None:
        self.flow = flow
        self.catalogue = flow.outline.catalogue
        self.distrusted_start = flow.outline.top.start if distrust_input else None
        self.probes = [probe for site, probe in flow.probes.items() if _can_run(site)]
        self.bits = {probe.site: 1 << index for index, probe in enumerate(self.probes)}
        self.exposed_children: dict[str, bool] = {}

    def unguarded(self) -> Iterator[tuple[list[Site], str]]:
        for probe in self.flow.outline.allowance.within(self.probes):
            if not (probe.sends_write or probe.tools or probe.children):
                continue
            is_model = isinstance(probe.site.node, AgentRequest)
            sources = is_model or self.taint.get(("given", probe.site), 0)
            write = sources and self.write_of(probe)
            if write and (way := [probe.site] if is_model else self.way_from(sources, probe.site)):
                yield way, write

    def write_of(self, probe: Probe) -> str | None:
        if probe.sends_write:
            return "an HTTP write"
        for child in probe.children:
            if self.passes_input_to_a_write(child):
                return f'a write in the workflow "{child.name}"'
        return next(filter(None, map(self.unasked_write, probe.tools)), None)

    def unasked_write(self, permission: ToolPermission) -> str | None:
        name = permission.tool
        if permission.consent == "ask" or name.startswith(STAY_INSIDE):
            return None
        if name.startswith(f"{WORKFLOW_TOOLSET}/"):
            child = self.catalogue.workflow_behind(name)
            return f'a write in "{name}"' if child and self.passes_input_to_a_write(child) else None
        if tool := self.catalogue.describe(name):
            return f'the write "{name}"' if tool.effect != "read" and tool.policy == "allow" else None
        return f'the tool "{name}" (not known here, so it counts as a write)'

    def passes_input_to_a_write(self, child: Workflow) -> bool:
        """Looks one workflow deep."""
        if child.name not in self.exposed_children:
            flow = Flow(Outline(child, Catalogue(self.catalogue.tools), {}, self.flow.outline.allowance))
            self.exposed_children[child.name] = any(Exposure(flow, distrust_input=True).unguarded())
        return self.exposed_children[child.name]

    @cached_property
    def taint(self) -> dict[Origin, int]:
        """For each place that holds data, the untrusted nodes whose data can get there."""
        taint: dict[Origin, int] = {origin: self.bits.get(site, 0) for origin, site in self.untrusted()}
        flows = list(self.data_flows()) if taint else []
        taint["anything", None] = sum(set(taint.values()))
        # The flows are in running order, so only data that goes back round a cycle needs another sweep.
        for _ in range(MOST_SWEEPS):
            before = dict(taint)
            for origin, destination in flows:
                if sources := taint.get(origin):
                    taint[destination] = taint.get(destination, 0) | sources
            if taint == before:
                break
        return taint

    def untrusted(self) -> Iterator[tuple[Origin, Site]]:
        if self.distrusted_start:
            yield ("input", None), self.distrusted_start
        for probe in self.probes:
            site = probe.site
            if isinstance(site.node, OnTrigger):
                yield ("given", site), site
            elif isinstance(site.node, AgentRequest | AwaitSignal) or any(map(_speaks_for_a_model, probe.children)):
                yield ("output", site), site

    def data_flows(self) -> Iterator[tuple[Origin, Origin]]:
        for probe in self.probes:
            site = probe.site
            for path, origins in probe.origins.items():
                if path[0] == "write" or path[0] in DATA_FIELDS:
                    destination: Origin = ("state", str(path[1])) if path[0] == "write" else ("given", site)
                    yield from ((origin, destination) for origin in origins)
            if not isinstance(site.node, Question):
                yield ("given", site), ("output", site)
            if isinstance(site.node, End) and (container := site.area.container):
                yield ("output", site), ("given" if isinstance(container.node, Loop) else "output", container)

    def way_from(self, sources: int, write: Site) -> list[Site] | None:
        """The shortest path with no person on it, found backwards."""
        following: dict[Moment, Moment | None] = {(write, False): None}
        moments = [(write, False)]
        for moment in moments:
            site, is_finishing = moment
            gives_data = is_finishing or isinstance(site.node, OnTrigger) or site is self.distrusted_start
            if gives_data and self.bits.get(site, 0) & sources:
                return _way(moment, following)
            for earlier in _moments_before(site, is_finishing):
                if earlier not in following:
                    following[earlier] = moment
                    moments.append(earlier)
        return None


def _can_run(site: Site) -> bool:
    return all(outer.bit & outer.area.reach.reachable for outer in site.outwards())


def _speaks_for_a_model(child: Workflow) -> bool:
    nodes = list(child.all_nodes())
    return any(isinstance(node, AgentRequest) for node in nodes) and not any(isinstance(n, Question) for n in nodes)


def _moments_before(site: Site, is_finishing: bool) -> Iterator[Moment]:
    if is_finishing and site.body:
        last = (inner for inner in site.body.sites if [] in inner.choices and not isinstance(inner.node, Question))
        yield from ((inner, True) for inner in last)
    if is_finishing:
        yield from () if site.body else [(site, False)]
        return
    for source, route in site.sources:
        if source.is_optional(route) or not isinstance(source.node, Question):
            yield source, True
    if site is site.area.start and (container := site.area.container):
        yield container, False
        yield from () if isinstance(container.node, Map) else [(container, True)]


def _way(first: Moment, following: dict[Moment, Moment | None]) -> list[Site]:
    way: list[Site] = []
    moment: Moment | None = first
    while moment:
        way += [] if way and way[-1] is moment[0] else [moment[0]]
        moment = following[moment]
    return way
