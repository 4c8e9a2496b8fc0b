"""Drives one run until it ends or waits: think, commit, send, listen."""

import asyncio
import time
from collections.abc import Callable, Coroutine
from dataclasses import replace
from functools import partial

from runtime.engine.engine import Engine
from runtime.engine.fold import apply
from runtime.engine.jobs import Errand, Expiry, Lookup
from runtime.engine.journal import Commit, Journal, Status
from runtime.engine.mail import Mail, deliver, result_mail
from runtime.engine.sending import Courier, carry_out, look_up
from runtime.engine.snapshots import EVENTS_BETWEEN_SNAPSHOTS, dump_snapshot
from runtime.engine.state import ENDINGS, Event
from runtime.errors import CallError
from runtime.ports import ToolInfo
from runtime.times import epoch

BATCH_SECONDS = 0.02
"""The longest that a run thinks without yielding the loop, and that an event stays uncommitted."""

Task = asyncio.Task[Callable[[], None]]
"""Work beside the driver. It returns what to do with its result, so that only the driver changes the state."""


class Driver:
    def __init__(
        self, engine: Engine, journal: Journal, courier: Courier, *, linger: float = 0, snapshot_seq: int | None = None
    ) -> None:
        """A timer due within `linger` seconds is waited for here, and a later one by letting go of the run.

        `snapshot_seq` is where the stored snapshot stands, or None if the journal keeps no snapshots.
        """
        self.engine = engine
        self.journal = journal
        self.courier = courier
        self.linger = linger
        self._snapshot_seq = snapshot_seq
        self._tasks: dict[Task, Errand | Lookup | Expiry] = {}
        self._done: list[Task] = []
        self._consumed: list[int] = []
        self._write_results: list[Mail] = []
        self._needed: set[Lookup | Expiry] = set()
        self._news = asyncio.Event()
        self._has_mail = self._has_result = self._is_draining = False
        self._commit_by: float | None = None

    def notice_mail(self) -> None:
        self._has_mail = True
        self._news.set()

    def drain(self) -> None:
        """Start nothing more, see the writes under way to their end, and hand the run back."""
        self._is_draining = True
        self._news.set()

    async def drive(self) -> Commit:
        """Returns the commit that let go. Raises `Fenced`."""
        self.engine.begin()
        try:
            while not (last := await self._turn()):
                pass
            return last
        except Exception:
            await self._hand_over_writes()
            raise
        finally:
            for task in self._tasks:
                task.cancel()

    async def _turn(self) -> Commit | None:
        engine = self.engine
        await self._take_news()
        if not self._is_draining:
            engine.think(BATCH_SECONDS)
        engine.drop_unsent(only_halted=not self._is_draining)
        self._launch(before_commit=True)
        is_busy = bool(engine.state.agenda) and not self._is_draining
        if not is_busy and (last := self._letting_go()):
            return last if await self._commit(last) else None
        if engine.uncommitted and (is_busy or engine.unsent or engine.needs or self._has_result or self._is_overdue()):
            if not await self._commit(self._batch()):
                return None
        self._launch(before_commit=False)
        await (asyncio.sleep(0) if is_busy else self._listen())
        return None

    async def _take_news(self) -> None:
        self._news.clear()
        mailbox = {}
        if self._has_mail:
            self._has_mail = False
            mailbox = await self.journal.read_mail()
        self.engine.tick()
        while self._done:
            task = self._done.pop(0)
            if not isinstance(what := self._tasks.pop(task), Errand):
                self._needed.remove(what)
            task.result()()
        for key in sorted(mailbox.keys() - set(self._consumed)):
            self._consumed.append(key)
            deliver(self.engine, mailbox[key])

    def _is_overdue(self) -> bool:
        self._commit_by = self._commit_by or time.monotonic() + BATCH_SECONDS
        return time.monotonic() >= self._commit_by

    def _seconds_to_alarm(self) -> float | None:
        due = None if self._is_draining else self.engine.alarms.earliest()
        return None if due is None else epoch(due) - self.engine.clock()

    async def _listen(self) -> None:
        commit_in = self._commit_by and self._commit_by - time.monotonic()
        limits = [seconds for seconds in (commit_in, self._seconds_to_alarm()) if seconds is not None]
        timer = asyncio.get_running_loop().call_later(min(limits), self._news.set) if limits else None
        await self._news.wait()
        if timer:
            timer.cancel()

    def _batch(self) -> Commit:
        state = self.engine.state
        return Commit(list(self.engine.uncommitted), list(self._consumed), state.usage, state.cancelled)

    def _last_batch(self, last: Event, status: Status) -> Commit:
        """`last` is folded only once it is stored, because mail may yet keep the run going."""
        return replace(self._batch(), events=[*self.engine.uncommitted, self.engine.stamp(last)], status=status)

    def _letting_go(self) -> Commit | None:
        engine = self.engine
        if self._is_draining:
            return None if self._writes_under_way() else self._last_batch({"type": "run.released"}, "queued")
        if ending := engine.ending():
            return self._last_batch(ending, ENDINGS[ending["type"]])
        if self._tasks or engine.unsent or engine.needs:
            return None
        if (seconds := self._seconds_to_alarm()) is not None and seconds <= self.linger:
            return None
        seq = engine.state.seq + 1
        is_long = self._snapshot_seq is not None and seq - self._snapshot_seq >= EVENTS_BETWEEN_SNAPSHOTS
        snapshot = dump_snapshot(replace(engine.state, seq=seq)) if is_long else None
        waiting = self._last_batch({"type": "run.waiting"}, "waiting")
        return replace(waiting, wake_at=engine.alarms.earliest(), snapshot=snapshot)

    async def _commit(self, commit: Commit) -> bool:
        engine = self.engine
        if not await self.journal.commit(commit):
            self._has_mail = True
            return False
        for last in commit.events[len(engine.uncommitted) :]:
            apply(engine.plan, engine.state, last)
        engine.uncommitted, self._consumed, self._write_results = [], [], []
        self._has_result, self._commit_by = False, None
        return True

    def _launch(self, *, before_commit: bool) -> None:
        """Before a commit, only what stays inside Flowyard's own walls may start."""
        engine = self.engine
        unsent, needs, engine.unsent, engine.needs = engine.unsent, engine.needs, [], []
        for errand in unsent:
            if before_commit and errand.job.leaves_the_process:
                engine.unsent.append(errand)
            else:
                self._start(errand, self._send(errand))
        for need in needs:
            if before_commit and isinstance(need, Expiry):
                engine.needs.append(need)
            elif need not in self._needed:
                self._needed.add(need)
                self._start(need, self._expire(need) if isinstance(need, Expiry) else self._look_up(need))

    def _start(self, what: Errand | Lookup | Expiry, work: Coroutine[None, None, Callable[[], None]]) -> None:
        task = asyncio.create_task(work)
        self._tasks[task] = what
        task.add_done_callback(self._on_done)

    def _on_done(self, task: Task) -> None:
        self._done.append(task)
        self._news.set()

    async def _send(self, errand: Errand) -> Callable[[], None]:
        if errand.job.leaves_the_process:
            await self.journal.confirm_lease()
        ending = await carry_out(self.courier, errand, partial(self.journal.stream, errand.step, errand.node))
        return partial(self._take_result, errand, result_mail(errand.step, errand.call, ending))

    def _take_result(self, errand: Errand, mail: Mail) -> None:
        self._has_result |= errand.job.leaves_the_process
        if errand.job.effect != "read":
            self._write_results.append(mail)
        deliver(self.engine, mail)

    async def _look_up(self, lookup: Lookup) -> Callable[[], None]:
        return partial(self._take_tool, lookup, await look_up(self.courier, lookup.tool))

    def _take_tool(self, lookup: Lookup, found: ToolInfo | CallError | None) -> None:
        if isinstance(found, CallError):
            self.engine.failed_lookups.setdefault(lookup.step, {})[lookup.tool] = found
        else:
            self.engine.known_tools[lookup.tool] = found
        self.engine.state.touch(lookup.step)

    async def _expire(self, expiry: Expiry) -> Callable[[], None]:
        return partial(self._take_expiry, expiry) if await self.journal.expire(expiry.request) else self.notice_mail

    def _take_expiry(self, expiry: Expiry) -> None:
        step = self.engine.state.steps.get(expiry.step)
        if step and step.request and step.request.is_open and step.request.seq == expiry.request:
            self.engine.record_for(step, "request.closed", opened=expiry.request, reason="timeout")

    def _writes_under_way(self) -> list[Task]:
        return [task for task, what in self._tasks.items() if isinstance(what, Errand) and what.job.effect != "read"]

    async def _hand_over_writes(self) -> None:
        """This owner cannot record them any more, but their results settle what the next one holds in doubt."""
        for finished in await asyncio.gather(*self._writes_under_way(), return_exceptions=True):
            if not isinstance(finished, BaseException):
                finished()
        for mail in self._write_results:
            await self.journal.post(mail)
