"""Follows shapes from node to node, checking every value on the way."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import lru_cache

from runtime.checker.declarations import REDUCED_KINDS
from runtime.checker.guards import Trail
from runtime.checker.outline import Area, Outline, Site
from runtime.checker.probe import Probe
from runtime.engine.store import written_value_schema
from runtime.language.data import JsonObject
from runtime.language.problems import MAX_PROBLEMS, Problem
from runtime.language.schema_shapes import shape_of
from runtime.language.shapes import ANY, NULL, TEXT, Shape, either, of_data, of_kinds, one_of, record
from runtime.nodes.end import End

ERROR = record({"code": TEXT, "message": TEXT})
UNKNOWN_STEP = record({"output": ANY, "route": TEXT, "error": ANY})
_route_names = lru_cache(maxsize=256)(one_of)


class Flow:
    def __init__(self, outline: Outline) -> None:
        self.outline = outline
        self.input = shape_of(outline.workflow.input_schema)
        self.state, self.writable = _state_shapes(outline)
        self.probes: dict[Site, Probe] = {}
        self.given: dict[Site, Mapping[str, Shape]] = {}
        """The names that each container adds in its body."""
        self.blank_tests: dict[tuple[Area, Trail], int] = defaultdict(int)
        """For each path that is null or missing, the nodes whose `when` reads it."""
        self._results: dict[Area, Shape] = {}
        self._unsettled: dict[Site, None] = {}
        self._steps: dict[tuple[Probe, tuple[str, ...]], Shape] = {}
        self.errors = 0
        self._writers: dict[tuple[Area, str], int] = defaultdict(int)
        for site in outline.sites:
            for key in site.node.write:
                for outer in site.outwards():
                    self._writers[outer.area, key] |= outer.bit
        self.result_of(outline.top)
        # In a cycle, or a loop's `carry`, a node reads what is only known further on.
        for site in list(self._unsettled):
            self._visit(site)

    def problems(self) -> Iterator[Problem]:
        found = [problem for probe in self.probes.values() for problem in probe.problems]
        return iter(sorted(found, key=lambda problem: problem.severity != "error"))

    def look_again(self, site: Site) -> None:
        self._unsettled[site] = None

    def result_of(self, area: Area) -> Shape:
        """Checks the area's nodes, the first time."""
        if area not in self._results:
            for site in area.reach.order:
                self._visit(site)
            self._results[area] = self._result(area) if area.container else ANY
        return self._results[area]

    def _result(self, body: Area) -> Shape:
        if not body.is_whole or any(site.doubts for site in body.sites):
            return ANY
        last = [site for site in body.sites if [] in site.choices]
        return either(*(self.output_of(site) if isinstance(site.node, End) else NULL for site in last))

    def goes_on(self) -> bool:
        return self.errors < MAX_PROBLEMS and self.outline.allowance.lasts()

    def _visit(self, site: Site) -> None:
        if self.goes_on():
            probe = Probe(self, site)
            probe.examine()
            self.probes[site] = probe

    def output_of(self, site: Site, route: str = "") -> Shape:
        """By default, on its main routes."""
        probe = self.probes.get(site)
        if route == "error":
            return NULL
        if probe is None:
            return ANY
        if site.is_optional(route) and (site.main is None or route in site.main):
            return ANY  # It may be a tool's own outcome that has the name of an optional route.
        return probe.outputs.get(route, ANY) if site.is_optional(route) else probe.output

    def step_shape(self, source: Site, reader: Site, asker: Site) -> Shape:
        """`nodes[source]`, on the routes that can lead to the reader."""
        probe = self.probes.get(source)
        if probe is None:
            self.look_again(asker)
            return ANY
        routes = tuple(source.edges)
        if len(routes) > 1 and any(map(source.is_optional, routes)):
            routes = tuple(source.area.reach.routes_between(source, reader))
        if (probe, routes) not in self._steps:
            self._steps[probe, routes] = self._step_on(source, routes)
        return self._steps[probe, routes]

    def _step_on(self, site: Site, routes: tuple[str, ...]) -> Shape:
        are_known = all(route in (site.main or ()) or site.is_optional(route) for route in routes)
        if site.doubts or not (are_known or site.main is None or "next" in routes):
            return UNKNOWN_STEP
        output = either(*[self.output_of(site, route) for route in routes])
        error = NULL if "error" not in routes else ERROR if len(routes) == 1 else either(ERROR, NULL)
        return record({"output": output, "route": _route_names(routes) if are_known else TEXT, "error": error})

    def is_written_before(self, key: str, site: Site) -> bool:
        """A container that writes the key counts for its own fields, such as `while`."""
        for outer in site.outwards():
            writers = self._writers[outer.area, key]
            if not outer.is_placed or writers & outer.area.reach.finished.get(outer, writers):
                return True
        return bool(site.body and self._writers[site.body, key])


def _state_shapes(outline: Outline) -> tuple[dict[str, Shape], dict[str, Shape]]:
    """What each key holds, and what may be written to it."""
    keys = outline.state_keys or {}
    declared = shape_of(outline.workflow.state_schema)
    if declared is ANY:
        return dict.fromkeys(keys, ANY), dict.fromkeys(keys, ANY)
    written = {key: written_value_schema(str(each.get("reducer", "replace")), each) for key, each in keys.items()}
    writable = shape_of((outline.workflow.state_schema or {}) | {"properties": written})
    return {key: _held(declared.at(key), each) for key, each in keys.items()}, {key: writable.at(key) for key in keys}


def _held(declared: Shape, schema: JsonObject) -> Shape:
    """Only writes are validated: reducers merge unchecked, and a default may be null whatever the type."""
    reducer = str(schema.get("reducer", "replace"))
    if reducer in REDUCED_KINDS:
        declared = replace(of_kinds(*REDUCED_KINDS[reducer]), item=declared.item)
    default = schema.get("default", [])
    is_blank = default in ([], {}) and ("default" not in schema or of_data(default).kinds <= declared.kinds)
    return declared if is_blank else either(declared, of_data(default))
