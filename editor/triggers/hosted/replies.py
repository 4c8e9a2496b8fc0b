"""Reads a run's journal on a visitor's behalf, and gives out nothing but the reply."""

import json
from collections.abc import AsyncGenerator
from contextlib import aclosing

from editor.db.calls import in_database
from editor.db.writer import write
from editor.runs.following import follow
from editor.runs.models import Run
from editor.runs.plans import plan_for
from editor.triggers.hosted.conversing import reply_in, replying_agents
from editor.triggers.hosted.visitors import Visit
from editor.triggers.models import Turn
from editor.triggers.shapes import Form
from runtime.engine.state import ENDINGS, ROOT, Event
from runtime.language.data import Json, JsonObject

FAILED = {"state": "failed"}


class ReplyReader:
    """The reply is the output of a scope: the run's own, or the pass of `on-trigger` that took this message."""

    def __init__(self, visit: Visit, turn: Turn, agents: set[str]) -> None:
        self._visit, self._key, self._agents = visit, str(turn.key), agents
        self._scope = ROOT if turn.signal_after is None else None
        self._steps: dict[int, str] = {}
        self._output: Json = None
        self._streaming: set[int] = set()
        self.ending: JsonObject | None = None

    def on_event(self, event: Event, *, is_live: bool) -> JsonObject | None:
        match event["type"]:
            case "scope.opened" if self._scope is None and _message_id(event) == self._key:
                self._scope = event["scope"]
            case "step.started" if event["scope"] == self._scope:
                self._steps[event["step"]] = event["node"]
            case "step.finished" if "outcome" in event and event["step"] in self._steps:
                self._output = event.get("output")
            case "call.started" if is_live and self._steps.get(event["step"]) in self._agents:
                self._streaming.add(event["step"])
                return {"state": "working", "reply": ""}
            case "scope.closed" if event["scope"] == self._scope:
                self.ending = self._done(self._output) if "outcome" in event else FAILED
            case kind if kind in ENDINGS:
                is_answer = kind == "run.completed" and self._scope == ROOT
                self.ending = self._done(event["output"]) if is_answer else FAILED
            case "request.opened" if event["request"].get("kind") != "notice":
                return {"state": "waiting"}
            case "request.answered" | "request.closed":
                return {"state": "working"}
        return None

    def on_tokens(self, tokens: JsonObject) -> JsonObject | None:
        return {"more": tokens["text"]} if tokens["step"] in self._streaming else None

    def _done(self, output: Json) -> JsonObject:
        if isinstance(self._visit.page, Form):
            return {"state": "done", "output": output}
        reply = reply_in(output)
        if not isinstance(reply, str):
            is_shown = self._visit.is_member and reply is not None
            reply = f"````json\n{json.dumps(reply, indent=2, ensure_ascii=False)}\n````" if is_shown else ""
        return {"state": "done", "reply": reply}


def _message_id(opened: Event) -> Json:
    payload = opened.get("locals", {}).get("event")
    return payload.get("id") if isinstance(payload, dict) else None


async def updates(visit: Visit, turn: Turn, *, is_new: bool) -> AsyncGenerator[JsonObject]:
    """Changes to how the turn stands, up to its ending. A reply that is half written by now is not streamed."""
    if isinstance(visit.page, Form) and not visit.page.show_output:
        yield {"state": "done"}
    elif turn.ending:
        yield turn.ending
    else:
        async with aclosing(_followed(visit, turn, is_new)) as changes:
            async for change in changes:
                yield change


async def _followed(visit: Visit, turn: Turn, is_live: bool) -> AsyncGenerator[JsonObject]:
    assert turn.run_id
    reader = ReplyReader(visit, turn, set() if isinstance(visit.page, Form) else await in_database(_agents_of, turn))
    yield {"state": "working"}
    async with aclosing(follow(turn.run_id, turn.signal_after or 0)) as frames:  # type: ignore[type-var]
        async for frame in frames:
            for event in frame.get("events", ()):
                if reader.ending is None and (change := reader.on_event(event, is_live=is_live)):
                    yield change
            if reader.ending:
                break
            is_live = True
            if not frame:
                yield {}  # Keeps proxies from closing a quiet connection.
            elif "tokens" in frame and (change := reader.on_tokens(frame["tokens"])):
                yield change
    await write(Turn.objects.filter(id=turn.pk).update, ending=reader.ending or FAILED)
    yield reader.ending or FAILED


def _agents_of(turn: Turn) -> set[str]:
    version = Run.objects.values_list("version_id", "version__hash").get(id=str(turn.run_id))
    return replying_agents(plan_for(*version, {}))
