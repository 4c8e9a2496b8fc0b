"""What is timed, and what a contender must offer."""

import os
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Workload:
    shape: str
    """
    `chain`: steps in a row, each adding one. `loop`: passes that append 200 B. `map`: one step for each item.
    `calls`: calls in a row to a server that takes a second. `decision`: a wait for a person, and one step after it.
    """
    size: int
    runs: int
    at_once: int = 1

    @property
    def warm_up_runs(self) -> int:
        return max(1, self.runs // 10)


WORKLOADS = {
    "100 steps": Workload("chain", 100, runs=21),
    "10 steps": Workload("chain", 10, runs=100),
    "throughput": Workload("chain", 10, runs=640, at_once=32),
    "loop 1000": Workload("loop", 1000, runs=5),
    "loop 10000": Workload("loop", 10_000, runs=3),
    "map 1000": Workload("map", 1000, runs=5),
    "map 10000": Workload("map", 10_000, runs=3),
    "slow calls": Workload("calls", 3, runs=200, at_once=200),
    "decision": Workload("decision", 1, runs=40),
}

OneRun = Callable[[], Awaitable[Any]]
"""Gives the workload's size. A run that waits gives the function that decides, and only that is timed."""


@dataclass(frozen=True)
class Bench:
    """What every contender is lent."""

    database_url: str
    slow_url: str


@dataclass(frozen=True)
class Contender:
    name: str
    prepare: Callable[[Workload], Awaitable[dict[str, OneRun]]]
    """The forms in which it does a workload, by what they add to its name."""
    database_url: str | None
    pids: list[int] = field(default_factory=lambda: [os.getpid()])
    seconds_to_ready: float | None = None


def random_line() -> str:
    """200 B that compression can at best halve."""
    return os.urandom(100).hex()
