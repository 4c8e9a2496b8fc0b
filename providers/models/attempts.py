"""One model call's attempts at a role, within the time that its step has."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import cast

from providers.models.attachments import Contents
from providers.models.failures import PASSING, Failure
from providers.models.links import Links, Route
from providers.models.pacing import Pacing, backoff
from providers.models.showing import ShownOnce
from providers.redaction import RedactedStream, Redactor
from runtime.engine.conversation import add_usage, no_usage
from runtime.ports import ModelReply, ModelRequest, Usage

LONGEST_WAIT_WITH_A_FALLBACK = 10


def now() -> float:
    return asyncio.get_running_loop().time()


@dataclass(slots=True)
class Attempts:
    links: Links
    pacing: Pacing
    redactor: Redactor
    request: ModelRequest
    files: Contents
    shown: ShownOnce
    deadline: float
    spent: Usage = field(default_factory=lambda: cast(Usage, no_usage()))

    async def at(self, route: Route, *, roles_left: int) -> ModelReply:
        """Each role that is left has an equal share of the time, until it starts to answer."""
        until = now() + (self.deadline - now()) / roles_left
        longest_wait = LONGEST_WAIT_WITH_A_FALLBACK if roles_left > 1 else self.request.seconds
        retries = 0
        while True:
            try:
                return await self._once(route, until if roles_left > 1 else None, longest_wait)
            except Failure as failure:
                if failure.kind not in PASSING or retries >= route.model.config.retries:
                    raise
                wait = backoff(failure, retries)
                if wait > min(longest_wait, until - now()):
                    if failure.retry_after:
                        failure.message += f" It asks for a wait of {failure.retry_after:.0f}s, which is too long."
                    raise
            await asyncio.sleep(wait)
            retries += 1

    async def _once(self, route: Route, answer_by: float | None, longest_wait: float) -> ModelReply:
        link = await self.links.link(route)
        self.shown.start_again()
        stream = RedactedStream(self.redactor, self.shown.feed)
        try:
            async with asyncio.timeout_at(answer_by) as patience, self.pacing.slot(route):
                await self._sit_out_pause(route, longest_wait)
                reply = await link.call(self.request, self.files, self._listener(stream, patience), self._spend)
        except TimeoutError:
            raise route.callee.failure("server", "it was silent for its share of the step's time") from None
        except Failure as failure:
            if failure.retry_after:
                self.pacing.pause(route, failure.retry_after)
            raise
        stream.finish()
        return reply

    async def _sit_out_pause(self, route: Route, longest_wait: float) -> None:
        if wait := self.pacing.pause_left(route):
            if wait > min(longest_wait, self.deadline - now()):
                raise route.callee.failure("busy", "it told an earlier call to come back later", retry_after=wait)
            await asyncio.sleep(wait)

    def _listener(self, stream: RedactedStream, patience: asyncio.Timeout) -> Callable[[str], None]:
        def hear(text: str) -> None:
            if patience.when() is not None and not patience.expired():
                patience.reschedule(now() + (self.deadline - now()) / 2)
            stream.feed(text)

        return hear

    def _spend(self, usage: Usage) -> None:
        self.spent = cast(Usage, add_usage(dict(self.spent), usage))
