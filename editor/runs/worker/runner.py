"""Drives all of a worker's runs on one asyncio loop, so that hundreds can wait on models and share sessions."""

import asyncio
import logging
import threading
from dataclasses import dataclass
from uuid import uuid4

from django.conf import settings
from django.db import InterfaceError, InternalError, OperationalError

from editor.celery import nudge
from editor.db.calls import in_database
from editor.db.writer import write
from editor.deployments.enforcing import held_to
from editor.operations.logs import about_run
from editor.operations.observing import ObservedJournal
from editor.runs import admission, recovery
from editor.runs.storage import leases
from editor.runs.storage.journal import DatabaseJournal
from editor.runs.worker.opening import open_run
from editor.runs.worker.workspaces import WorkspaceConnections
from runtime.engine.driver import Driver
from runtime.engine.journal import Fenced
from runtime.engine.sending import Courier
from runtime.errors import NewerJournal

logger = logging.getLogger(__name__)

LINGER_SECONDS = 1
DRAIN_SECONDS = 60
# PostgreSQL's ending of a transaction that this process left idle, while frozen, comes as an InternalError.
DATABASE_FAILURES = (OperationalError, InterfaceError, InternalError)


@dataclass(slots=True)
class Driven:
    task: asyncio.Task[None]
    driver: Driver | None = None
    journal: DatabaseJournal | None = None
    nudged_again: bool = False


class Runner:
    def __init__(self) -> None:
        self.owner = uuid4().hex
        # Not uvloop: on it, anyio raises AttributeError for a connection that its peer has reset.
        self.loop = asyncio.new_event_loop()
        self.runs: dict[str, Driven] = {}
        self.connections = WorkspaceConnections(on_change=self._forget_tools)
        self._room = threading.Semaphore(settings.RUNS_PER_WORKER)
        self._is_draining = False

    def start(self) -> None:
        leases.driven_here[self.owner] = self.runs
        threading.Thread(target=self.loop.run_forever, name="runs", daemon=True).start()

    def take(self, run_id: str) -> None:
        """Called by Celery, which it holds up while the worker is full."""
        self._room.acquire()
        self.loop.call_soon_threadsafe(self._take, run_id)

    def _take(self, run_id: str) -> None:
        if run_id not in self.runs and not self._is_draining:
            self.runs[run_id] = Driven(self.loop.create_task(self._drive_while_nudged(run_id)))
            return
        self._room.release()
        if driven := self.runs.get(run_id):
            driven.nudged_again = True
            self.notice_mail(run_id)

    def notice_mail(self, run_id: str) -> None:
        if (driven := self.runs.get(run_id)) and driven.driver:
            driven.driver.notice_mail()

    def _forget_tools(self) -> None:
        """So that a stricter policy reaches runs that are under way."""
        for driven in self.runs.values():
            if driven.driver:
                driven.driver.engine.known_tools.clear()

    async def _drive_while_nudged(self, run_id: str) -> None:
        """A nudge that comes just as the run lets go must not be taken for one that it has already heard."""
        driven = self.runs[run_id]
        try:
            with about_run(run_id):
                await self._drive_or_release(run_id, driven)
                while driven.nudged_again and not self._is_draining:
                    driven.nudged_again = False
                    await self._drive_or_release(run_id, driven)
        except DATABASE_FAILURES as error:
            logger.warning("Run %s is left to the scheduler, because the database failed: %s", run_id, error)
        finally:
            del self.runs[run_id]
            self._room.release()

    async def _drive_or_release(self, run_id: str, driven: Driven) -> None:
        try:
            await self._drive(run_id, driven)
        except Fenced:
            logger.info("Run %s has another owner.", run_id)
        except NewerJournal as error:
            logger.error("Run %s is left for a newer worker. %s", run_id, error)
        except DATABASE_FAILURES:
            raise
        except Exception:
            logger.exception("Driving run %s failed.", run_id)
            await write(recovery.give_up, run_id, self.owner)
        finally:
            driven.driver = driven.journal = None

    async def _drive(self, run_id: str, driven: Driven) -> None:
        opened = await in_database(open_run, run_id, self.owner)
        if opened is None:
            return
        connections = await self.connections.at_revision(opened.claim.workspace_id, opened.config_revision)
        if self._is_draining:
            return
        journal, outside = ObservedJournal(opened.claim, opened.engine), connections.outside(opened.memory)
        courier = Courier(held_to(opened.terms, outside) if opened.terms else outside)
        driver = Driver(opened.engine, journal, courier, linger=LINGER_SECONDS, snapshot_seq=opened.snapshot_seq)
        driven.driver, driven.journal = driver, journal
        if opened.has_mail or driven.nudged_again:
            driver.notice_mail()
        if (await driver.drive()).status == "queued":
            await in_database(nudge, run_id)
        if opened.claim.limited_by:
            await in_database(admission.wake_next, opened.claim.limited_by)

    def stop(self) -> None:
        """Sees writes under way to their end and hands every run back, so that nothing is left in doubt."""
        asyncio.run_coroutine_threadsafe(self._drain(), self.loop).result()

    async def _drain(self) -> None:
        self._is_draining = True
        for driven in self.runs.values():
            if driven.driver:
                driven.driver.drain()
        if self.runs:
            logger.warning("Finishing the writes under way in %d runs before stopping.", len(self.runs))
            await asyncio.wait([driven.task for driven in self.runs.values()], timeout=DRAIN_SECONDS)
        await self.connections.aclose()
