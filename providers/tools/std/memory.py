"""Values that outlive a run."""

from collections.abc import Callable
from typing import Protocol

from runtime.language.data import Json


class Memory(Protocol):
    """One deployment's memory. `owner` is opaque text that stands for a user, or for everyone."""

    async def get(self, owner: str, key: str) -> Json:
        """None if nothing is stored."""

    async def update(self, owner: str, key: str, change: Callable[[Json], Json], idempotency_key: str) -> None:
        """Stores `change(current value or None)`, unless `idempotency_key` has been applied to this entry before.

        Reading, storing and noting the key are one atomic step: in a database, a transaction that locks the row.
        `change` is pure and quick, and may run in any thread. If it raises, nothing is stored and the error goes on.
        """


class InProcessMemory:
    """Lasts as long as the process: for `flowyard run` and tests."""

    def __init__(self) -> None:
        self._values: dict[tuple[str, str], Json] = {}
        self._applied: set[tuple[str, str, str]] = set()

    async def get(self, owner: str, key: str) -> Json:
        return self._values.get((owner, key))

    async def update(self, owner: str, key: str, change: Callable[[Json], Json], idempotency_key: str) -> None:
        if (owner, key, idempotency_key) not in self._applied:
            self._values[owner, key] = change(self._values.get((owner, key)))
            self._applied.add((owner, key, idempotency_key))
