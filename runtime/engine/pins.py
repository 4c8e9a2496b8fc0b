"""Pinned outputs, which stand in for nodes in test runs."""

from collections.abc import Collection

from runtime.engine.context import StepContext
from runtime.engine.engine import StandIn
from runtime.errors import StepError
from runtime.language.data import Json
from runtime.language.values import as_text
from runtime.nodes.base import Finished, Node
from runtime.nodes.end import End
from runtime.nodes.loop import Loop

ONE_PASS = "@pass"
"""As a loop's pinned route: its body runs once, and sees the keys of the pinned output as names."""


def pinned(node_ids: Collection[str]) -> StandIn:
    """Uses the document's pins for these nodes of the run's own workflow."""

    def stand_in(step: StepContext, node: Node) -> Finished | None:
        if step.scope.workflow is not None or node.id not in node_ids or isinstance(node, End):
            return None
        steps = step.program.workflow.pins[node.id].steps
        pin = steps[min(step.record.visit, len(steps) - 1)]
        output = step.evaluate(pin.output)
        if pin.route == "error":
            raise StepError(**pinned_error(output))
        if pin.route == ONE_PASS and isinstance(node, Loop) and isinstance(output, dict):
            return _one_pass(step, output)
        return Finished(output, pin.route or node.own_routes().main[0], {"pinned": True})

    return stand_in


def pinned_error(output: Json) -> dict[str, str]:
    given = output if isinstance(output, dict) else {"message": output}
    return {"code": as_text(given.get("code") or "pinned"), "message": as_text(given.get("message") or "It is pinned.")}


def _one_pass(step: StepContext, names: Json) -> Finished:
    last = step.last_scope()
    if last is None:
        step.open_scope(locals=names)
    return Finished(last.output, "done")
