from typing import TYPE_CHECKING, Literal

from pydantic import Field

from runtime.language.shapes import ANY, NUMBER, either, record
from runtime.nodes.base import Finished, Routes
from runtime.nodes.fields import Value
from runtime.nodes.graph import Container

if TYPE_CHECKING:
    from runtime.checker.probe import Probe
    from runtime.engine.context import StepContext


class Loop(Container):
    """Repeat the body while a condition holds, starting with `input` as `carry`.

    The output is `{iterations, carry, final}`: what the closing pass was given, and what it returned.
    """

    type: Literal["loop"]
    while_: Value = Field(alias="while", description="Checked after each pass. Sees result, the body's output.")
    carry: Value = Field(None, description="What the next pass is given. By default result.")
    max_iterations: int | None = Field(None, ge=1, strict=True, description="After this many passes, take exhausted.")

    title = "Loop"
    routes = Routes(main=("done",), optional=("exhausted",))

    def check(self, probe: "Probe") -> None:
        # What the body is given depends on what it returns, so it is first checked without knowing.
        result = probe.body(carry=ANY, iteration=NUMBER)
        seen = {"carry": ANY, "iteration": NUMBER, "result": result}
        carry = either(probe.input, result if self.carry is None else probe.value(self.carry, "carry", **seen))
        probe.body(carry=carry, iteration=NUMBER)
        probe.condition(self.while_, "while", **seen | {"carry": carry})
        probe.output = probe.outputs["exhausted"] = record({"iterations": NUMBER, "carry": carry, "final": result})

    def run(self, step: "StepContext") -> Finished:
        last = step.last_scope()
        if last is None:
            step.open_scope(locals={"carry": step.input, "iteration": 0})
        passes = step.record.opened
        output = {"iterations": passes, "carry": last.locals["carry"], "final": last.output}
        if not step.holds(self.while_, **last.locals, result=last.output):
            return Finished(output, "done")
        if passes == self.max_iterations:
            return Finished(output, "exhausted")
        carry = last.output if self.carry is None else step.evaluate(self.carry, **last.locals, result=last.output)
        step.open_scope(locals={"carry": carry, "iteration": passes})
