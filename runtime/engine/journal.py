"""The port through which a driver stores a run and hears from outside."""

from dataclasses import dataclass
from typing import Literal, Protocol

from runtime.engine.mail import Mail
from runtime.engine.state import Event
from runtime.language.data import JsonObject

Status = Literal["queued", "running", "waiting", "completed", "failed", "cancelled"]


class Fenced(Exception):
    """Another owner has the run, so this one must stop."""


@dataclass(frozen=True, slots=True)
class Commit:
    events: list[Event]
    consumed: list[int]
    """The mail that these events came from."""
    usage: JsonObject
    knows_of_cancel: bool
    status: Status = "running"
    """With any other than `running`, the owner lets go."""
    wake_at: str | None = None
    snapshot: str | None = None


class Journal(Protocol):
    async def commit(self, commit: Commit) -> bool:
        """Stores all of it or nothing. Raises `Fenced`.

        False means that the mail must be read first: it holds a cancel that the commit does not know of, or the
        commit lets go and would leave mail unread.
        """

    async def read_mail(self) -> dict[int, Mail]:
        """All mail that no commit has consumed, oldest first."""

    async def expire(self, request: int) -> bool:
        """Closes a request to answers. False if one came first, which is then in the mail."""

    async def confirm_lease(self) -> None:
        """Returns only while this owner still holds the run. Raises `Fenced`."""

    async def post(self, mail: Mail) -> None:
        """Leaves mail for whoever owns the run."""

    def stream(self, step: int, node: str, text: str) -> None:
        """Shows a model's text to watchers as it comes. Nothing is stored."""
