"""Time while a recording is played: as it was, except where this version sets other alarms."""

from runtime.engine.alarms import Alarms
from runtime.engine.state import Step
from runtime.replay.recording import Recording, Visit
from runtime.times import later


class RecordedClock:
    def __init__(self, recording: Recording, played: Recording, alarms: Alarms) -> None:
        self.now: str = recording.events[0]["at"]
        self._recording, self._played, self._alarms = recording, played, alarms
        self._recorded_dues = {due for visit in recording.visits.values() for due in _dues_of(visit)}

    def move_to(self, moment: str) -> str:
        self.now = max(self.now, moment)
        return self.now

    def ring_next(self, until: str, seen_until: str) -> bool:
        """Rings the next alarm, if any. One that the recording had too rings only if it was heard by `seen_until`."""
        due = self._alarms.earliest()
        if due is None or due > (seen_until if due in self._recorded_dues else until):
            return False
        rung = self._alarms.take_due(self.move_to(due))
        # A worker wakes late, and then hears together all the alarms that are due by then.
        if due in self._recorded_dues and (heard := self._recording.decision_after(self._played.by_step[min(rung)])):
            rung += self._alarms.take_due(self.move_to(min(heard["at"], seen_until)))
        for step in rung:
            self._played.state.touch(step)
        return True

    def time_for(self, step: Step, then: str) -> str:
        """The time of the recorded decision, so that `now()` is what it was, unless one of its alarms lies between."""
        limit = None if step.timeout is None else later(step.began, step.timeout)
        dues = (step.retry_due, step.wait and step.wait.due, step.request and step.request.asked.get("due"), limit)
        return self.now if any((due <= self.now) != (due <= then) for due in dues if due) else then


def _dues_of(visit: Visit) -> list[str]:
    dues = [event.get("request", event).get("due") for event in visit.decided]
    limit = later(visit.started["at"], visit.started["timeout"]) if "timeout" in visit.started else None
    return [due for due in (*dues, limit) if due]
