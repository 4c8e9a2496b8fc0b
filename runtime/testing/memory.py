"""A run that lives in this process alone: the real engine on an in-memory journal."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import count

from runtime.engine.answers import InvalidAnswer, accept_answer, tally
from runtime.engine.driver import Driver
from runtime.engine.engine import Engine, RunSetup
from runtime.engine.journal import Commit, Status
from runtime.engine.mail import Mail, answer_mail, signal_mail, stop_mail
from runtime.engine.plan import Plan
from runtime.engine.sending import Courier
from runtime.engine.state import Event, RunState
from runtime.language.data import Json, JsonObject


@dataclass
class OpenRequest:
    seq: int
    step: int
    node: str
    asked: JsonObject
    approvals: list[JsonObject] = field(default_factory=list)


class MemoryJournal:
    def __init__(self, watch: Callable[[Event], None] = lambda event: None) -> None:
        self.events: list[Event] = []
        self.commits: list[Commit] = []
        self.requests: dict[int, OpenRequest] = {}
        self.mailbox: dict[int, Mail] = {}
        self._expired: set[int] = set()
        self._mail_keys = count(1)
        self._watch = watch

    async def commit(self, commit: Commit) -> bool:
        unread = [mail for key, mail in self.mailbox.items() if key not in commit.consumed]
        if (unread and commit.status != "running") or stop_mail() in unread:
            return False
        for key in commit.consumed:
            del self.mailbox[key]
        self.commits.append(commit)
        for event in commit.events:
            self.append(event)
        return True

    def append(self, event: Event) -> None:
        self.events.append(event)
        if event["type"] == "request.opened" and event["request"]["kind"] != "notice":
            self.requests[event["seq"]] = OpenRequest(event["seq"], event["step"], event["node"], event["request"])
        elif event["type"] in ("request.answered", "request.closed"):
            self.requests.pop(event["opened"], None)
        self._watch(event)

    async def read_mail(self) -> dict[int, Mail]:
        return dict(self.mailbox)

    async def expire(self, request: int) -> bool:
        if self.requests.pop(request, None):
            self._expired.add(request)
        return request in self._expired

    async def confirm_lease(self) -> None:
        """Nobody else can own a run that only this process knows."""

    async def post(self, mail: Mail) -> None:
        self.leave(mail)

    def leave(self, mail: Mail) -> None:
        self.mailbox[next(self._mail_keys)] = mail

    def stream(self, step: int, node: str, text: str) -> None:
        """In memory, watchers follow steps and not tokens."""


class MemoryRun:
    def __init__(
        self,
        plan: Plan,
        setup: RunSetup,
        courier: Courier,
        *,
        clock: Callable[[], float] = time.time,
        journal: MemoryJournal | None = None,
        state: RunState | None = None,
    ) -> None:
        self.journal = journal or MemoryJournal()
        self.engine = Engine(plan, state or RunState(), setup, clock)
        self.status: Status = "queued"
        self.wake_at: str | None = None
        self._driver = Driver(self.engine, self.journal, courier)

    async def drive(self) -> None:
        """Until the run ends or waits."""
        self._driver.notice_mail()
        last = await self._driver.drive()
        self.status, self.wake_at = last.status, last.wake_at

    @property
    def events(self) -> list[Event]:
        return self.journal.events

    @property
    def requests(self) -> list[OpenRequest]:
        return list(self.journal.requests.values())

    def answer(self, request: OpenRequest, given: JsonObject, by: str) -> None:
        """Answers as someone who is entitled to. Raises `InvalidAnswer`."""
        if request.seq not in self.journal.requests:
            raise InvalidAnswer("This request is no longer open.")
        answer = accept_answer(request.asked, given, by, [by, *request.asked.get("assignees", [])])
        request.approvals, final = tally(request.asked, request.approvals, answer)
        if final:
            del self.journal.requests[request.seq]
            self._post(answer_mail(request.step, request.seq, final))

    def signal(self, name: str, payload: Json = None, signal_id: str | None = None) -> None:
        self._post(signal_mail(name, payload, signal_id))

    def cancel(self) -> None:
        self._post(stop_mail())

    def _post(self, mail: Mail) -> None:
        self.journal.leave(mail)
        self._driver.notice_mail()

    def as_json(self) -> JsonObject:
        """The run as the REST API shows it."""
        last = self.events[-1] if self.status in ("completed", "failed") else {}
        result = {key: last.get(key) for key in ("outcome", "output", "error")}
        return {"id": self.engine.setup.run_id, "status": self.status, **result, "usage": self.engine.state.usage}
