"""The shapes of the names that one node's expressions can use."""

from collections.abc import Mapping

from runtime.checker.flow import Flow
from runtime.checker.names import FIXED
from runtime.checker.outline import Site
from runtime.language.shapes import Shape, record


def names_at(flow: Flow, site: Site | None) -> dict[str, Shape]:
    """With no site, those that every node has."""
    names = {"input": flow.input, "state": record(flow.state), **FIXED}
    readers = list(site.outwards()) if site else []
    for reader in reversed(readers):
        names |= flow.given.get(reader.area.container, {}) if reader.area.container else {}
    steps = {source.id: flow.step_shape(source, reader, reader) for reader in readers for source in reader.earlier()}
    return names | {"nodes": record(steps)}


def names_by_field(flow: Flow, site: Site | None) -> dict[str, Mapping[str, Shape]]:
    probe = flow.probes.get(site) if site else None
    return probe.own_names | {"write": {"output": probe.output}} if probe else {}
