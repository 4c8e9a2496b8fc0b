"""The engine's journal port, on the database."""

import asyncio
import time
from collections.abc import Awaitable, Callable
from copy import copy
from typing import ParamSpec, TypeVar

from django.conf import settings
from django.db import InterfaceError, OperationalError

from editor.db.calls import in_database
from editor.db.writer import write
from editor.inbox import rows as inbox_rows
from editor.runs import mailbox
from editor.runs.storage import leases
from editor.runs.storage.appending import Appender
from editor.runs.storage.commits import Append, Claim, as_append, store_append, store_commit
from editor.runs.storage.news import RunNews
from runtime.engine.journal import Commit, Fenced
from runtime.engine.mail import Mail

P = ParamSpec("P")
T = TypeVar("T")

TRUSTED_LEASE_SECONDS = settings.LEASE_SECONDS * 0.75
"""The rest of the lease is the margin in which a call that was cleared to leave does leave."""
OUTAGE_SECONDS = 60

_appender = Appender()


class DatabaseJournal:
    def __init__(self, claim: Claim) -> None:
        self.claim = claim
        self.renewed_at = 0.0
        self._news = RunNews(claim.run_id)

    async def commit(self, commit: Commit) -> bool:
        began, was_held = time.monotonic(), self.claim.is_held
        is_appended = (append := as_append(self.claim, commit)) and await _try_append(append)
        if not (is_appended or await self._store(commit)):
            return False
        if not was_held:
            self.renewed_at = began
        self._news.committed(commit)
        return True

    async def _store(self, commit: Commit) -> bool:
        """Each try changes a copy of the claim, because on SQLite the group that it is in may yet fail."""

        def store() -> tuple[bool, Claim]:
            return store_commit(claim := copy(self.claim), commit), claim

        is_stored, self.claim = await _write_through_outage(store)
        return is_stored

    async def read_mail(self) -> dict[int, Mail]:
        return await in_database(mailbox.unread, self.claim.run_id)

    async def expire(self, request: int) -> bool:
        return await _write_through_outage(inbox_rows.expire, self.claim.workspace_id, self.claim.run_id, request)

    async def confirm_lease(self) -> None:
        while (now := time.monotonic()) > self.renewed_at + TRUSTED_LEASE_SECONDS:
            if not await _write_through_outage(leases.renew, self.claim.owner, [self.claim.run_id]):
                raise Fenced
            self.renewed_at = now

    async def post(self, mail: Mail) -> None:
        await _write_through_outage(mailbox.post_late, self.claim.run_id, mail)

    def stream(self, step: int, node: str, text: str) -> None:
        self._news.stream(step, node, text)


def _try_append(append: Append) -> Awaitable[bool]:
    return _write_through_outage(store_append, append) if settings.EMBEDDED else _appender.append(append)


async def _write_through_outage(function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
    """Giving up would put a write's known result in doubt. A commit that did get through collides with its repeat."""
    give_up_at, pause = time.monotonic() + OUTAGE_SECONDS, 0.01
    while True:
        try:
            return await write(function, *args, **kwargs)
        except (OperationalError, InterfaceError):
            if time.monotonic() > give_up_at:
                raise
        await asyncio.sleep(pause)
        pause = min(pause * 2, 1)
