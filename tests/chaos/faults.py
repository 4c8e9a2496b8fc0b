"""The faults. Each takes hold of what it acts on, strikes, and puts it back. Several go on at once."""

import asyncio
import signal
import time
from collections import Counter
from contextlib import asynccontextmanager, suppress

import redis

from runtime.times import moment
from tests.chaos.processes import until
from tests.support.services import shared_postgres

AMBUSH_SECONDS = 20
TAKEOVER_SECONDS = 30
WEIGHTS = {
    "distributed": {
        **{"kill_worker": 3, "freeze_worker": 3, "drain_worker": 1, "kill_web": 1, "kill_scheduler": 1},
        **{"freeze_scheduler": 1, "flush_redis": 2, "restart_redis": 1, "restart_postgres": 1},
        **{"drop_nudges": 2, "duplicate_nudges": 2},
    },
    "embedded": {
        **{"kill_worker": 2, "freeze_worker": 1, "drain_worker": 1, "fill_disk": 2},
        **{"drop_nudges": 2, "duplicate_nudges": 2},
    },
}


class Faults:
    def __init__(self, processes, ledger, client, random, lease):
        self._processes, self._ledger, self._client = processes, ledger, client
        self._cluster, self._random, self._lease = processes.cluster, random, lease
        self.tally = Counter()
        self.problems = []
        self.drained = {}
        self.kills = []

    @asynccontextmanager
    async def _one_of(self, part):
        names = self._processes.named(part)
        name = self._random.choice([name for name in names if not self._processes.locks[name].locked()] or names)
        async with self._processes.locks[name]:
            if name in self._processes.stopped_by_themselves():
                self.problems.append(f"{name} stopped by itself")
                await self._processes.start(name)
            yield name

    @asynccontextmanager
    async def _writing_worker(self):
        """At the worst moment: its write has taken effect, and it has not heard so. With no write, any worker."""
        locks, workers = self._processes.locks, self._processes.named("worker")
        with suppress(TimeoutError):
            async with asyncio.timeout(AMBUSH_SECONDS):
                while write := await self._ledger.next_write():
                    name = write.sender.partition(" ")[0]
                    if write.sender == self._processes.sender(name) and not locks[name].locked():
                        break
            # One is left alone, to take over from the others.
            if len(workers) == 1 or sum(not locks[other].locked() for other in workers) > 1:
                async with locks[name]:
                    yield name, write
                return
        async with self._one_of("worker") as name:
            yield name, None

    def _pause(self, longest):
        return asyncio.sleep(self._random.uniform(longest / 5, longest))

    async def _kill(self, name):
        self._cluster.kill(name)
        self.kills.append(moment(time.time()))
        await self._processes.start(name)

    async def kill_worker(self):
        async with self._writing_worker() as (name, _):
            await self._kill(name)

    async def kill_web(self):
        async with self._one_of("web") as name:
            await self._pause(0.3)
            await self._kill(name)

    async def kill_scheduler(self):
        async with self._one_of("scheduler") as name:
            await self._kill(name)

    @asynccontextmanager
    async def _frozen(self, name):
        self._processes.signal(name, signal.SIGSTOP)
        await asyncio.sleep(self._lease * 1.25)
        yield
        self._processes.signal(name, signal.SIGCONT)

    async def freeze_worker(self):
        async with self._writing_worker() as (name, write), self._frozen(name):
            if write and self._cluster.mode == "distributed":
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._taken_over(*write.key.rsplit("-", 1)), TAKEOVER_SECONDS)

    async def _taken_over(self, run_id, step):
        """Or else the reply reached the worker after all, before it froze."""
        while True:
            events = await self._client.every(f"/runs/{run_id}/events", after=step)
            sent = [index for index, event in enumerate(events) if event["type"] == "call.started"]
            if {"run.resumed", "run.waiting", "run.completed", "run.failed", "run.cancelled"} & {
                event["type"] for event in events[sent[-1] if sent else 0 :]
            }:
                return
            await asyncio.sleep(0.2)

    async def freeze_scheduler(self):
        async with self._one_of("scheduler") as name, self._frozen(name):
            pass

    async def drain_worker(self):
        async with self._writing_worker() as (name, _):
            process, sender = self._cluster.processes[name], self._processes.sender(name)
            process.terminate()
            await until(lambda: process.poll() is not None, 120)
            if process.poll() != 0:
                self.problems.append(f"{sender} answered SIGTERM with exit status {process.poll()}")
            self.drained[sender] = moment(time.time())
            await self._kill(name)

    async def flush_redis(self):
        async with self._processes.locks["redis"]:
            await self._pause(0.3)
            with redis.from_url(self._cluster.redis.url) as connection:
                connection.flushall()

    async def _restart(self, name, service, longest):
        async with self._processes.locks[name]:
            await self._pause(0.3)
            try:
                await asyncio.to_thread(service.stop)
                await self._pause(longest)
            finally:
                await asyncio.to_thread(service.start)

    async def restart_redis(self):
        await self._restart("redis", self._cluster.redis, 2)

    async def restart_postgres(self):
        """It is stopped as by a crash, and at times for longer than the lease."""
        await self._restart("postgres", shared_postgres(), self._lease * 1.25)

    async def fill_disk(self):
        """Room is left for part of the write-ahead log, so that writes fail at all stages, and not all of them."""
        async with self._writing_worker() as (name, _):
            log_size = (self._cluster.data / "flowyard.sqlite3-wal").stat().st_size
            for size, longest in (
                (self._random.choice((0, self._random.randrange(log_size + 1))), self._lease),
                ("", 0.1),
            ):
                (self._cluster.folder / "disk.new").write_text(str(size))
                (self._cluster.folder / "disk.new").replace(self._cluster.folder / "disk")
                self._processes.signal(name, signal.SIGUSR1)
                await self._pause(longest * 1.25)

    async def _tamper(self, how, done):
        switch = self._cluster.folder / how
        async with self._processes.locks[how]:
            switch.touch()
            await until(lambda: switch.stat().st_size, AMBUSH_SECONDS)
            await self._pause(0.5)
            self.tally[f"nudges {done}"] += switch.stat().st_size
            switch.unlink()

    async def drop_nudges(self):
        await self._tamper("drop", "dropped")

    async def duplicate_nudges(self):
        await self._tamper("duplicate", "duplicated")
