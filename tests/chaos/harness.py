"""Starts runs and faults in an order that the seed fixes, lets everything settle, and judges."""

import asyncio
import json
import math
import time
from collections import Counter
from dataclasses import asdict, dataclass, field
from itertools import cycle, islice
from random import Random

from tests.chaos import installation, judging, schedules
from tests.chaos.client import Client
from tests.chaos.faults import WEIGHTS, Faults
from tests.chaos.ledger import Ledger
from tests.chaos.patience import Patience
from tests.chaos.processes import Processes
from tests.chaos.record import Record
from tests.chaos.story import Story
from tests.chaos.workflows import model_reply
from tests.support.model_server import ModelServer

MIX = {"chain": 5, "limited": 1, "approval": 6, "consents": 2, "agent": 2, "signals": 2, "branches": 2}
RUNS_AT_ONCE = 150
FAULTS_AT_ONCE = 3
DESKS = 10
FAULTS_BETWEEN_REPORTS = 20


@dataclass(frozen=True)
class Plan:
    mode: str
    runs: int
    faults: int
    seed: int = 1
    lease: int = 3
    break_fence: bool = False
    only_fault: str | None = None
    minutes: float = math.inf
    """After which nothing more is started."""
    only_workflow: str | None = None
    parts: tuple[str, ...] | None = None


@dataclass
class Verdict:
    problems: list[str] = field(default_factory=list)
    faults: Counter = field(default_factory=Counter)
    tally: Counter = field(default_factory=Counter)
    records: list[Record] = field(default_factory=list)
    seconds: float = 0

    def save(self, path):
        path.write_text("".join(f"{json.dumps(asdict(record))}\n" for record in self.records))


async def run(plan, folder):
    began, ledger = time.monotonic(), Ledger(Random(plan.seed))
    with ModelServer(model_reply) as model, installation.cluster_for(plan, folder) as cluster:
        async with ledger.serving():
            cluster.parts = plan.parts or installation.PARTS[plan.mode]
            processes = Processes(cluster)
            await asyncio.gather(*map(processes.start, cluster.parts))
            await asyncio.to_thread(installation.install, cluster, ledger.host, model.url)
            verdict = await Harness(plan, processes, ledger).run()
    verdict.seconds = time.monotonic() - began
    return verdict


def _dealt(weights, count, random):
    """Each kind comes once before any comes twice."""
    deck = [kind for turn in range(max(weights.values())) for kind, weight in weights.items() if weight > turn]
    return random.sample(list(islice(cycle(deck), count)), count)


class Harness:
    def __init__(self, plan, processes, ledger):
        self._plan, self._processes, self._ledger, self._cluster = plan, processes, ledger, processes.cluster
        self._verdict, self._patience = Verdict(), Patience()
        self._clients = [self._new_client(number) for number in range(min(plan.runs, RUNS_AT_ONCE) + 1)]
        self._own_client, *lanes = self._clients
        self._free = asyncio.LifoQueue()
        for client in lanes:
            self._free.put_nowait(client)
        self._faults = Faults(processes, ledger, self._own_client, self._random("faults"), plan.lease)

    def _random(self, purpose):
        return Random(f"{self._plan.seed} {purpose}")

    def _new_client(self, number):
        ports = [self._cluster.port_of(name) for name in self._processes.named("web")]
        return Client(ports, self._cluster.api().headers["Authorization"], self._random(number), self._verdict.tally)

    async def run(self):
        plan, verdict, random = self._plan, self._verdict, self._random("order")
        workflows = _dealt({plan.only_workflow: 1} if plan.only_workflow else MIX, plan.runs, random)
        faults = _dealt({plan.only_fault: 1} if plan.only_fault else WEIGHTS[plan.mode], plan.faults, random)
        verdict.records = [Record(f"run-{number}", workflow) for number, workflow in enumerate(workflows)]
        approvals = [record.ticket for record in verdict.records if record.workflow == "approval"]
        self._desks = {ticket: f"desk-of-{ticket}" for ticket in approvals[:: max(len(approvals) // DESKS, 4)]}
        first = schedules.first_firing()
        wanted = {"desks": list(self._desks.values()), "schedules": schedules.NAMES, "first_firing": first.isoformat()}
        await asyncio.to_thread(installation.seed, self._cluster, host=self._ledger.host, **wanted)
        try:
            await self._storm(faults)
            scheduled, verdict.problems = await schedules.stop(self._own_client, first)
            await asyncio.gather(*[self._play(record, await self._free.get()) for record in scheduled])
            verdict.records += scheduled
            await self._judge()
        finally:
            await asyncio.gather(*(client.aclose() for client in self._clients))
        return verdict

    async def _storm(self, faults):
        """A batch of runs follows each fault, so that none strikes an idle system."""
        room, records = asyncio.Semaphore(FAULTS_AT_ONCE), self._verdict.records
        batches, stop_at = len(faults) + 1, time.monotonic() + self._plan.minutes * 60
        async with asyncio.TaskGroup() as tasks:
            for number, fault in enumerate([None, *faults]):
                first, end = (each * len(records) // batches for each in (number, number + 1))
                if time.monotonic() > stop_at:
                    del records[first:]
                    break
                if number and number % FAULTS_BETWEEN_REPORTS == 0:
                    print(f"{self._plan.mode}: {first:,} runs and {number} faults so far", flush=True)
                if fault:
                    await room.acquire()
                    tasks.create_task(self._strike(fault)).add_done_callback(lambda _: room.release())
                for record in records[first:end]:
                    tasks.create_task(self._play(record, await self._free.get()))
                    await asyncio.sleep(0.01)

    async def _strike(self, fault):
        await getattr(self._faults, fault)()
        self._verdict.faults[fault] += 1

    async def _play(self, record, client):
        story = Story(record, client, self._ledger, self._random(record.ticket))
        await story.play(self._patience, self._desks.get(record.ticket))
        self._free.put_nowait(client)

    async def _judge(self):
        verdict, ledger = self._verdict, self._ledger
        unread = (record for record in verdict.records if record.run_id)
        await asyncio.gather(*(self._read_journals(client, unread) for client in self._clients[:4]))
        for record in verdict.records:
            writes = ledger.writes.get(record.ticket, [])
            found = [
                *judging.judge(record, writes),
                *judging.drains_left_no_doubt(record, writes, self._faults.drained),
            ]
            if self._plan.mode == "embedded":
                found += judging.stalled_by_kills_alone(record, self._faults.kills)
            verdict.problems += [f"{problem} ({record.workflow} {record.ticket}, {record.run_id})" for problem in found]
            verdict.tally += judging.figures(record, writes)
        stored = {run["id"] for run in await self._own_client.every("/runs")}
        verdict.problems += [f"run nobody started: {each}" for each in stored - {r.run_id for r in verdict.records}]
        verdict.problems += [
            f"sent under two ids: {path}" for path, ids in ledger.messages.items() if len(set(ids)) > 1
        ]
        verdict.problems += [f"{name} stopped by itself" for name in self._processes.stopped_by_themselves()]
        verdict.problems += self._faults.problems
        verdict.tally += self._faults.tally + Counter({"notifications and callbacks": len(ledger.messages)})

    async def _read_journals(self, client, records):
        for record in records:
            if (reply := await client.call("GET", f"/runs/{record.run_id}/events", limit=1000)).status == 200:
                record.journal = reply.body["items"]
