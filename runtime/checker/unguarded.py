"""Unguarded writes by the grant that each needs, for whoever approves a deployment."""

from collections.abc import Iterator
from typing import Literal

from runtime.checker.allowance import Allowance
from runtime.checker.catalogue import Catalogue
from runtime.checker.exposure import Exposure
from runtime.checker.flow import Flow
from runtime.checker.outline import Outline
from runtime.checker.probe import Probe
from runtime.language.document import Workflow
from runtime.language.values import as_text

Source = Literal["model", "input"]


class UnguardedGrants:
    """Incomplete if the allowance has cut it short."""

    def __init__(self, allowance: Allowance) -> None:
        self._allowance = allowance
        self._of_children: dict[str, list[str]] = {}

    def of(self, workflow: Workflow, catalogue: Catalogue) -> Iterator[tuple[str, Source, list[str]]]:
        """Each with where its data comes from, and the nodes on the way."""
        flow, seen = Flow(Outline(workflow, catalogue, {}, self._allowance)), set()
        sources: tuple[Source, ...] = ("model", "input")
        for source in sources:
            exposure = Exposure(flow, distrust_input=source == "input")
            for way, _ in exposure.unguarded():
                if (write := way[-1]) not in seen:
                    seen.add(write)
                    path = [site.id for site in way]
                    yield from ((grant, source, path) for grant in self._used(flow.probes[write], exposure))

    def _used(self, probe: Probe, exposure: Exposure) -> Iterator[str]:
        yield from (f"tool:{permission.tool}" for permission in probe.tools if exposure.unasked_write(permission))
        if probe.sends_write:
            hosts, written = probe.workflow.permissions.hosts, as_text(probe.site.node.input)
            # An address that is computed could be any of them.
            yield from (f"host:{host}" for host in [host for host in hosts if f"//{host}" in written] or hosts)
        for child in probe.children:
            if child.name not in self._of_children:
                found = self.of(child, Catalogue(exposure.catalogue.tools))
                self._of_children[child.name] = [grant for grant, source, _ in found if source == "input"]
            yield from self._of_children[child.name]
