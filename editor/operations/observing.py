"""Metrics, log lines and spans, from a run's events once they are stored. Nothing here touches the database."""

import logging
from uuid import UUID

from editor.operations import tracing
from editor.operations.counting import count_duration, counts
from editor.runs.storage.commits import Claim
from editor.runs.storage.journal import DatabaseJournal
from runtime.engine.engine import Engine
from runtime.engine.journal import Commit
from runtime.engine.state import ENDINGS, STEP_ENDINGS, Event
from runtime.times import epoch

logger = logging.getLogger("editor.runs")

TAKEN = ("runs_taken",)


class ObservedJournal(DatabaseJournal):
    def __init__(self, claim: Claim, engine: Engine) -> None:
        super().__init__(claim)
        self._engine = engine
        self._calls: dict[int, tuple[str, str]] = {}
        self._trace = tracing.trace_of(engine)

    async def commit(self, commit: Commit) -> bool:
        if not await super().commit(commit):
            return False
        # The commit stands, so a fault in watching it must not look like a failure of the run.
        try:
            self._observe(commit.events)
        except Exception:
            logger.exception("A commit was stored, but could not be counted or traced.")
        return True

    def _observe(self, events: list[Event]) -> None:
        for event in events:
            if count := _COUNTERS.get(event["type"]):
                count(self, event)
        if logger.isEnabledFor(logging.INFO):
            for event in events:
                self._log(event)
        if self._trace:
            self._trace.follow(events)

    def _count_taking(self, event: Event) -> None:
        counts[TAKEN] += 1

    def _count_run(self, event: Event) -> None:
        status = event["type"].removeprefix("run.")
        counts["runs_ended", status] += 1
        count_duration("run_seconds", status, epoch(event["at"]) - epoch(self._engine.state.started_at))

    def _count_step(self, event: Event) -> None:
        counts["steps_ended", event["type"].removeprefix("step.")] += 1

    def _note_call(self, event: Event) -> None:
        self._calls[event["step"]] = event["kind"], event["at"]

    def _count_call(self, event: Event) -> None:
        kind, began = self._calls.pop(event["step"], ("unknown", None))
        counts["calls", kind, "in-doubt" if event.get("inDoubt") else event["type"].removeprefix("call.")] += 1
        if began:
            count_duration("call_seconds", kind, epoch(event["at"]) - epoch(began))
        if usage := event.get("usage"):
            counts["model_tokens", "input"] += usage.get("inputTokens", 0)
            counts["model_tokens", "output"] += usage.get("outputTokens", 0)
            counts["model_usd",] += usage.get("usd") or 0

    def _log(self, event: Event) -> None:
        """An error's code but not its message, which may quote the run's data."""
        kind, node, code = event["type"], event["node"], (event.get("error") or {}).get("code")
        level = logging.INFO if kind.startswith("run.") or kind == "step.failed" else logging.DEBUG
        if logger.isEnabledFor(level):
            run_id, workflow = UUID(self.claim.run_id), self._engine.plan.root.workflow.name
            facts = {"run_id": run_id, "event": kind, "workflow": workflow, "node": node, "code": code}
            what = " ".join(filter(None, (kind, node, code and f"({code})")))
            logger.log(level, "Run %s of %s: %s", run_id, workflow, what, extra=facts)


_COUNTERS = {
    **dict.fromkeys(("run.started", "run.resumed"), ObservedJournal._count_taking),
    **dict.fromkeys(ENDINGS, ObservedJournal._count_run),
    **dict.fromkeys(STEP_ENDINGS, ObservedJournal._count_step),
    "call.started": ObservedJournal._note_call,
    **dict.fromkeys(("call.finished", "call.failed"), ObservedJournal._count_call),
}
