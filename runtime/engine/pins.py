"""Pinned outputs, which stand in for nodes in test runs."""

from collections.abc import Collection

from runtime.engine.context import StepContext
from runtime.engine.engine import StandIn
from runtime.nodes.base import Finished, Node
from runtime.nodes.end import End


def pinned(node_ids: Collection[str]) -> StandIn:
    """Uses the document's pins for these nodes of the run's own workflow."""

    def stand_in(step: StepContext, node: Node) -> Finished | None:
        if step.scope.workflow is not None or node.id not in node_ids or isinstance(node, End):
            return None
        steps = step.program.workflow.pins[node.id].steps
        pin = steps[min(step.record.visit, len(steps) - 1)]
        return Finished(step.evaluate(pin.output), pin.route or node.own_routes().main[0], {"pinned": True})

    return stand_in
