"""What an original run has already done, shown to whoever is asked about a fork's write."""

from collections.abc import Iterator

from runtime.engine.context import StepContext
from runtime.engine.engine import Confirm
from runtime.engine.tools import WORKFLOW_TOOLSET
from runtime.language.data import JsonObject, same_json
from runtime.language.values import as_text
from runtime.language.wording import excerpt
from runtime.replay.recording import Recording

MOST_SHOWN = 5
LONGEST_OUTPUT = 1000


def writes_in(recording: Recording) -> Iterator[JsonObject]:
    """Those that took effect, or may have. What it inherited itself is its own original's."""
    for visit in recording.visits.values():
        for call in visit.calls:
            opened = call.opened
            reply: JsonObject = call.replies[-1] if call.replies else {"inDoubt": True}
            if opened["effect"] == "read" or "inherited" in reply or not (call.has_result or reply.get("inDoubt")):
                continue
            output = reply["result"]["output"] if call.has_result else None
            yield {key: opened[key] for key in ("node", "at", "tool", "method", "url") if key in opened} | {
                "arguments": opened.get("arguments", visit.started.get("input")),
                "output": output
                if len(as_text(output)) <= LONGEST_OUTPUT
                else excerpt(as_text(output), LONGEST_OUTPUT),
                "inDoubt": not call.has_result,
            }


def confirming(done: list[JsonObject]) -> Confirm:
    """Every write asks. It is shown the very same call if that was made, and otherwise its like."""

    def confirm(step: StepContext, call: JsonObject) -> list[JsonObject] | None:
        # A workflow that is called as a tool asks for each of its own writes.
        if call["effect"] == "read" or call.get("tool", "").startswith(f"{WORKFLOW_TOOLSET}/"):
            return None
        target = call.get("tool") or call["url"]
        alike = [
            each for each in done if target in (each.get("tool"), each.get("url")) or each["node"] == step.record.node
        ]
        return ([each for each in alike if same_json(each["arguments"], call["arguments"])] or alike)[-MOST_SHOWN:]

    return confirm
