from typing import TYPE_CHECKING, Literal

from pydantic import Field

from runtime.errors import StepError
from runtime.language.data import Json
from runtime.language.plain import MAX_SIZE
from runtime.language.shapes import LIST, NUMBER, TEXT, list_of, record
from runtime.language.values import plain
from runtime.nodes.base import Finished
from runtime.nodes.fields import Value
from runtime.nodes.graph import Container

if TYPE_CHECKING:
    from runtime.checker.probe import Probe
    from runtime.engine.context import StepContext

MAX_ITEMS = 100_000


class Map(Container):
    """Run the body for each item of a list, as `item` and `index`. The output lists the results in item order."""

    type: Literal["map"]
    items: Value = Field(description="Must give a list.")
    concurrency: int = Field(8, ge=1, le=10_000, strict=True, description="How many items run at once.")
    on_item_error: Literal["fail", "skip", "collect"] = Field(
        "fail", description="Fail the map, leave the item out, or give {output} or {error} for each item."
    )

    title = "Map"

    def compute_input(self, step: "StepContext") -> Json:
        items = step.evaluate(self.items)
        step.require({"type": "array"}, items, "invalid-input", "items")
        if len(items) > MAX_ITEMS:
            cause = f"There are {len(items):,} items, and a map takes at most {MAX_ITEMS:,}."
            raise StepError("invalid-input", f'{cause} Give it batches, with "| batch(100)".')
        return items

    def check(self, probe: "Probe") -> None:
        items = probe.value(self.items, "items")
        probe.fit(items, LIST, '"items"', ("items",))
        result = probe.body(item=items.items, index=NUMBER)
        if self.on_item_error == "collect":
            result = record({"output": result, "error": record({"code": TEXT, "message": TEXT})}, required=())
        probe.output = list_of(result)

    def run(self, step: "StepContext") -> Finished:
        record = step.record
        if self.on_item_error == "fail" and record.stalled_scopes:
            failed = record.stalled_scopes[0]
            assert failed.error
            raise StepError(failed.error["code"], f"Item {failed.index}: {failed.error['message']}")
        if record.gathered > MAX_SIZE:
            cause = f"The items have given and written more than {MAX_SIZE // 1_000_000} MB."
            raise StepError("invalid-output", f"{cause} Return less from the body.")
        if record.opened < len(step.input) and len(record.children) < self.concurrency:
            step.open_scope(locals={"item": step.input[record.opened], "index": record.opened})
        step.await_children()
        step.merge_item_writes()
        results = [record.results[index] for index in range(record.opened)]
        if self.on_item_error == "collect":
            return Finished(
                plain([{"error": each.error} if each.error else {"output": each.output} for each in results])
            )
        return Finished(plain([each.output for each in results if not each.error]))

    def recover(self, step: "StepContext", error: StepError) -> None:
        """What follows the error route needs to know of the items that did succeed."""
        if step.is_connected("error") and step.record.has_input:
            step.merge_item_writes(error=error.as_json())
