"""Would a recorded run have gone differently on another version, and where?"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

from runtime.engine.context import StepContext
from runtime.engine.engine import RunSetup
from runtime.engine.jobs import CodeJob
from runtime.engine.plan import Plan
from runtime.engine.state import ENDINGS, ROOT, Event
from runtime.errors import StepError
from runtime.language.data import Json, JsonObject
from runtime.language.wording import listing
from runtime.ports import ToolInfo
from runtime.replay.playback import Playback
from runtime.replay.recording import Recording, Visit
from runtime.replay.signatures import differing, signature_of
from runtime.times import LAST_MOMENT, moment

_NOUNS = {"tool": "a tool call", "http": "an HTTP request", "model": "a model call", "notice": "a notice"}
_CANCELLED = "is cancelled"
_FOR_EVER = moment(LAST_MOMENT)


@dataclass(frozen=True, slots=True)
class Divergence:
    kind: Literal["path", "call", "request", "ending", "history"]
    node: str | None
    message: str
    then: Json = None
    now: Json = None


class Comparison(Playback):
    """A step whose call or question differs gets no recorded reply, so nothing is known of what follows it."""

    def __init__(self, recording: Recording, plan: Plan, setup: RunSetup, tools: Mapping[str, ToolInfo]) -> None:
        super().__init__(recording, plan, setup, tools)
        self._allowed = {name for name, tool in tools.items() if tool.policy == "allow"}
        self._stuck: dict[Visit, Divergence] = {}
        self._new_code: list[Visit] = []

    async def divergences(self) -> list[Divergence]:
        """In the order in which they would happen."""
        try:
            self.start()
        except StepError as error:
            return [Divergence("ending", None, f"The run would be refused. {error.message}")]
        for times in self.rounds():
            await self._settle(*times)
        last = self.recording.events[-1]
        horizon = _FOR_EVER if last["type"] in ENDINGS else last["at"]
        await self._settle(horizon, horizon)
        found = list(filter(None, map(self._divergence_at, self.played.visits.values())))
        if self.ran_away:
            return [*found, Divergence("ending", None, "It would run on for over ten times as long.")]
        if any(divergence.kind != "path" for divergence in found):
            return found
        return [*found, *self._left_out(), *self._other_ending(last)]

    def allows(self, visit: Visit, event: Event) -> bool:
        if event["type"] not in ("call.started", "request.opened"):
            return True
        recorded, now = self.recorded_for(visit, event), signature_of(self.engine.plan, self.engine.state, event)
        if recorded and not differing(recorded.signature, now):
            return True
        if now["kind"] == "code":
            self._new_code.append(visit)
            return True
        self._stuck[visit] = _changed(visit, event, recorded.signature if recorded else None, now)
        return False

    def _confirm(self, step: StepContext, call: JsonObject) -> list[JsonObject] | None:
        """Where only the workflow wanted consent, it is for this version to say whether it still does."""
        twin = self.twin_of(self.played.by_step[step.record.id])
        permission = self.recording.permission_of(twin) if twin else None
        is_own_wish = permission and permission.consent == "ask" and call.get("tool") in self._allowed
        return None if is_own_wish else super()._confirm(step, call)

    async def _settle(self, until: str, seen_until: str) -> None:
        while not self.ran_away:
            self.think()
            if self._new_code:
                await self._run_code(self._new_code.pop(0))
            elif not self.clock.ring_next(until, seen_until):
                return

    async def _run_code(self, visit: Visit) -> None:
        """Code reaches nothing outside, so what has changed is simply run."""
        step, signature = self.engine.state.steps[visit.started["seq"]], visit.calls[-1].signature
        job = CodeJob(signature["source"], signature["input"])
        try:
            ending = {"type": "call.finished", **await job.run(step.timeout or job.default_seconds)}
        except StepError as error:
            ending = {"type": "call.failed", "error": error.as_json()}
        self.record({"node": step.node, "step": step.id} | ending)

    def _divergence_at(self, visit: Visit) -> Divergence | None:
        twin = self.twin_of(visit)
        then, now = _way_out(twin), _way_out(visit)
        if now == _CANCELLED:
            # A call that was about to leave was taken back, as it may have been in the recording.
            return None if then == now or twin is None else self._stuck.get(visit)
        if visit in self._stuck or visit.ending is None:
            return self._stuck.get(visit)
        if then == now or (twin is None and "error" not in visit.ending):
            return None
        cause = f" {visit.ending['error']['message']}" if "error" in visit.ending else ""
        return Divergence(
            "path", visit.node, f'"{visit.node}" {now}, where in the recording it {then}.{cause}', then, now
        )

    def _left_out(self) -> Iterator[Divergence]:
        for address, twin in self.recording.visits.items():
            visit = self.played.visits.get(address)
            calls = [
                call for call in twin.calls[len(visit.calls) if visit else 0 :] if call.signature["kind"] != "code"
            ]
            if missing := calls or twin.requests[len(visit.requests) if visit else 0 :]:
                message = f'"{twin.node}" would no longer make {_noun(missing[0].signature)}.'
                yield Divergence("call" if calls else "request", twin.node, message, missing[0].signature)

    def _other_ending(self, last: Event) -> Iterator[Divergence]:
        then, now = _result(last), _result(self.engine.ending() or {"type": "run.waiting"})
        if keys := differing(then, now):
            end = self.engine.state.scopes[ROOT].end
            message = f"The run would end with another {', '.join(keys)}."
            yield Divergence(
                "ending",
                end["node"] if end else None,
                message,
                *({key: side[key] for key in keys} for side in (then, now)),
            )


def _changed(visit: Visit, event: Event, then: JsonObject | None, now: JsonObject) -> Divergence:
    kind: Literal["call", "request"] = "call" if event["type"] == "call.started" else "request"
    if then is None or then["kind"] != now["kind"]:
        return Divergence(kind, visit.node, f'"{visit.node}" would make {_noun(now)} that it did not make.', then, now)
    keys = differing(then, now)
    message = f'"{visit.node}" would make {_noun(now)} that differs in {listing(keys)}.'
    return Divergence(kind, visit.node, message, *({key: side.get(key) for key in keys} for side in (then, now)))


def _noun(signature: JsonObject) -> str:
    return _NOUNS.get(signature["kind"], f"a request ({signature['kind']})")


def _way_out(visit: Visit | None) -> str:
    if visit is None or (ending := visit.ending) is None:
        return "is still waiting" if visit else "does not run"
    if ending["type"] == "step.failed":
        return f"fails with {ending['error']['code']}"
    if ending["type"] == "step.cancelled":
        return _CANCELLED
    return f'takes "{ending["route"]}"' if ending["route"] else f'ends with "{ending["outcome"]}"'


def _result(last: Event) -> JsonObject:
    status = ENDINGS.get(last["type"], "waiting")
    error = last.get("error") and last["error"]["code"]
    return {
        "status": status,
        "outcome": last.get("outcome"),
        "output": last.get("output"),
        "error": error,
    }
