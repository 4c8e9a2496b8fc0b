"""Flowyard's processes, each held by one fault at a time and started again as a supervisor would."""

import asyncio
import time
from collections import Counter, defaultdict

START_SECONDS = 180


async def until(condition, seconds, pause=0.05):
    """Whether it came true in time."""
    give_up_at = time.monotonic() + seconds
    while not condition():
        if time.monotonic() > give_up_at:
            return False
        await asyncio.sleep(pause)
    return True


class Processes:
    def __init__(self, cluster):
        self.cluster = cluster
        self.locks = defaultdict(asyncio.Lock)
        """By the name of a process, or of anything else that a fault acts on."""
        self._starts = Counter()

    def named(self, part):
        return [name for name in self.cluster.parts if name == "serve" or name.startswith(part)]

    def sender(self, name):
        """What the ledger knows this start of the process by."""
        return f"{name} number {self._starts[name]}"

    def signal(self, name, number):
        self.cluster.processes[name].send_signal(number)

    async def start(self, name):
        """Tries again if it stops while starting, as it may while PostgreSQL is down."""
        log = self.cluster.folder / f"{name}.log"
        for _ in range(5):
            self._starts[name] += 1
            old = log.stat().st_size if log.exists() else 0
            process = self.cluster.launch(name, CHAOS_SENDER=self.sender(name))
            await until(lambda: process.poll() is not None or _is_ready(log, old), START_SECONDS)  # noqa: B023
            if _is_ready(log, old):
                return
            self.cluster.kill(name)
        raise AssertionError(f"{name} does not start. See {log}")

    def stopped_by_themselves(self):
        return [name for name, process in self.cluster.processes.items() if process.poll() is not None]


def _is_ready(log, old):
    with log.open("rb") as lines:
        lines.seek(old)
        return b" is ready" in lines.read()
