"""Workflows name roles. Each role leads to a provider's model, and perhaps to another role to fall back on."""

import asyncio
from collections.abc import Callable

from providers.current import Current
from providers.files import ReadFile
from providers.models.attachments import read_attachments
from providers.models.attempts import Attempts, now
from providers.models.failures import NOT_THE_PROVIDERS, Failure
from providers.models.links import Links, Route
from providers.models.pacing import Pacing
from providers.models.showing import ShownOnce
from runtime.errors import CallError
from runtime.ports import ModelError, ModelReply, ModelRequest

CLOCK_SLACK_SECONDS = 0.1


class ModelRoles:
    def __init__(self, current: Current, read_file: ReadFile) -> None:
        self._current, self._read_file = current, read_file
        self._links, self._pacing = Links(current), Pacing()

    async def complete(self, request: ModelRequest, on_text: Callable[[str], None]) -> ModelReply:
        deadline, redactor = now() + request.seconds, self._current.redactor
        files = await read_attachments(request.messages, self._read_file)
        attempts = Attempts(self._links, self._pacing, redactor, request, files, ShownOnce(on_text), deadline)
        chain, failures = self._chain(request.role), []
        for index, role in enumerate(chain):
            try:
                route = self._links.route(role)
                reply = await self._ask(attempts, route, roles_left=len(chain) - index)
            except CallError as error:
                failures.append(redactor.error(error).message)
            else:
                facts = {"provider": route.model.provider, "role": role} | reply.facts
                return ModelReply(redactor.value(reply.message), attempts.spent, redactor.text(reply.model), facts)
        raise ModelError(" Its fallback failed too: ".join(failures), attempts.spent)

    async def aclose(self) -> None:
        await self._links.aclose()

    def _chain(self, role: str | None) -> list[str]:
        chain: list[str] = []
        while role is not None and role not in chain:
            chain.append(role)
            model = self._current.config.models.get(role)
            role = model.fallback if model else None
        return chain

    async def _ask(self, attempts: Attempts, route: Route, *, roles_left: int) -> ModelReply:
        try:
            reply = await attempts.at(route, roles_left=roles_left)
        except CallError as error:
            self._report(route, error)
            raise
        except asyncio.CancelledError:
            if now() >= attempts.deadline - CLOCK_SLACK_SECONDS:
                self._report(route, route.callee.failure("server", f"none came within {attempts.request.seconds:g}s"))
            raise
        self._report(route, None)
        return reply

    def _report(self, route: Route, error: CallError | None) -> None:
        self._current.report("models", route.role, error)
        if not (isinstance(error, Failure) and error.kind in NOT_THE_PROVIDERS):
            self._current.report("providers", route.model.provider, error)
