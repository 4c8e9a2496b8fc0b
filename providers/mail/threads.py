"""What ties a run's outgoing mail to the mail that it receives."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass

HOPS_HEADER = "X-Flowyard-Hops"
"""How many mails in a row workflows have written, this one included. A person's reply drops it."""


@dataclass(frozen=True, slots=True)
class Thread:
    reply_to: str | None = None
    """The run's own address, if it can receive mail."""
    references: Sequence[str] = ()
    """The Message-IDs that the new mail follows, oldest first."""
    hops: int = 0


FindThread = Callable[[str, Sequence[str]], Awaitable[Thread]]
"""From a run's id and the addresses that it is writing to."""


async def no_threads(run_id: str, recipients: Sequence[str]) -> Thread:
    return Thread()
