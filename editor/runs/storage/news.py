"""What a worker tells a run's watchers. They read the events themselves, so a burst costs one message."""

import asyncio

from editor.news import live
from editor.runs.models import FINAL_STATUSES
from editor.runs.storage.codec import as_json
from editor.runs.storage.commits import summary_of
from runtime.engine.journal import Commit

GATHER_SECONDS = 0.025
LONGEST_RESULT_IN_A_MESSAGE = 64 * 1024


class RunNews:
    def __init__(self, run_id: str) -> None:
        self._run_id = run_id
        self._tokens: dict[tuple[int, str], str] = {}
        self._has_events = False
        self._timer: asyncio.TimerHandle | None = None

    def stream(self, step: int, node: str, text: str) -> None:
        self._tokens[step, node] = self._tokens.get((step, node), "") + text
        self._send_soon()

    def committed(self, commit: Commit) -> None:
        self._has_events = commit.status == "running"
        if self._has_events:
            self._send_soon()
            return
        self._send()
        message = {"type": "run.resting", "run": self._run_id}
        # An ending never changes, so a caller who waits for it can have it without another query.
        if commit.status in FINAL_STATUSES:
            ending = {"status": commit.status, "output": commit.events[-1].get("output"), **summary_of(commit)}
            if len(text := as_json(ending | {"ended_at": commit.events[-1]["at"]})) <= LONGEST_RESULT_IN_A_MESSAGE:
                message["ending"] = text
        live.publish(live.RESTING_RUNS, message)

    def _send_soon(self) -> None:
        self._timer = self._timer or asyncio.get_running_loop().call_later(GATHER_SECONDS, self._send)

    def _send(self) -> None:
        if self._timer:
            self._timer.cancel()
        if self._tokens or self._has_events:
            tokens = [{"step": step, "node": node, "text": text} for (step, node), text in self._tokens.items()]
            message = {"type": "run.news", "tokens": as_json(tokens), "has_events": self._has_events}
            live.publish(live.run_group(self._run_id), message)
        self._tokens, self._has_events, self._timer = {}, False, None
