"""Tries a provider or a role before a run depends on it, and says what is wrong."""

import asyncio
from collections.abc import Sequence
from contextlib import aclosing
from dataclasses import dataclass, field

from providers.config.entries import Config
from providers.config.models import ModelConfig
from providers.current import Current
from providers.http.addresses import Network
from providers.models.failures import Callee, Failure, Kind
from providers.models.links import Links, address_of, usable
from providers.models.refusals import NotAnApi
from runtime.errors import CallError
from runtime.language.wording import closest
from runtime.ports import ModelRequest

LISTING_SECONDS = 15
GREETING_SECONDS = 60
NAMES_SHOWN = 12
GREETING = ModelRequest("trial", None, [{"role": "user", "content": "Reply with the word OK."}])


@dataclass(frozen=True, slots=True)
class Diagnosis:
    problem: Kind | None
    message: str
    models: list[str] = field(default_factory=list)


class Examination:
    """Of one provider. Makes no retries and uses no fallback, which would hide what is wrong."""

    def __init__(self, config: Config, provider: str, allowed: Sequence[Network] = ()) -> None:
        self._name, self._provider = provider, config.providers[provider]
        self._current = Current(config, allowed=allowed)
        self._redactor = self._current.redactor

    async def of_listing(self) -> Diagnosis:
        try:
            models = await self._listed()
        except CallError as error:
            return await self._explained(error)
        if models is None:
            return Diagnosis(None, f'Provider "{self._name}" does not list its models, so only a role can be tested.')
        return Diagnosis(None, f'Provider "{self._name}" works. {_on_offer(models)}', models)

    async def of_model(self, model: ModelConfig) -> Diagnosis:
        try:
            answered = await self._greeted(model)
        except CallError as error:
            return await self._explained(error, model.config.model)
        return Diagnosis(
            None, self._redactor.text(f'Provider "{self._name}" works: {answered} answered a test message.')
        )

    async def _greeted(self, model: ModelConfig) -> str:
        self._current.replace(self._current.config.model_copy(update={"models": {"trial": model}}))
        async with aclosing(Links(self._current)) as links:
            route = links.route("trial")
            try:
                async with asyncio.timeout(GREETING_SECONDS):
                    link = await links.link(route)
                    return (await link.call(GREETING, {}, lambda _: None, lambda _: None)).model
            except TimeoutError:
                raise route.callee.failure("unreachable", f"no answer came within {GREETING_SECONDS}s") from None

    async def _listed(self, base_url: str | None = None) -> list[str] | None:
        from providers.models.transport import model_client

        driver, config = usable(self._name, self._provider)
        if driver.list_models is None:
            return None
        config = config.model_copy(update={"base_url": base_url}) if base_url else config
        callee, guard = Callee(self._name, address_of(config)), self._current.guard(self._provider.public_only)
        try:
            async with model_client(guard) as http, asyncio.timeout(LISTING_SECONDS):
                return [self._redactor.text(name) for name in await driver.list_models(config, http)]
        except TimeoutError:
            raise callee.failure("unreachable", f"no answer came within {LISTING_SECONDS}s") from None
        except UnicodeEncodeError as error:
            raise callee.explain(error) from error
        except (ValueError, LookupError, TypeError) as error:
            raise callee.explain(NotAnApi()) from error
        except Exception as error:
            raise callee.explain(error) from error

    async def _explained(self, error: CallError, model: str | None = None) -> Diagnosis:
        kind: Kind = error.kind if isinstance(error, Failure) else "setup"
        message = self._redactor.error(error).message
        if model and kind in ("model", "address") and (offered := await self._listed_if_possible()) is not None:
            if model not in offered:
                return Diagnosis("model", _not_on_offer(self._name, model, offered), offered)
        elif kind == "address" and (base_url := getattr(self._provider.config, "base_url", "")).startswith("http"):
            likely = f"{base_url.rstrip('/').removesuffix('/api')}/v1"
            if await self._listed_if_possible(likely) is not None:
                message += self._redactor.text(f" There is one at {likely}")
        return Diagnosis(kind, message)

    async def _listed_if_possible(self, base_url: str | None = None) -> list[str] | None:
        try:
            return await self._listed(base_url)
        except CallError:
            return None


def _not_on_offer(provider: str, model: str, offered: list[str]) -> str:
    hint = f' Did you mean "{guess}"?' if (guess := closest(model, offered)) else ""
    return f'Provider "{provider}" has no model "{model}".{hint} {_on_offer(offered)}'


def _on_offer(models: list[str]) -> str:
    more = f" and {len(models) - NAMES_SHOWN} more" if len(models) > NAMES_SHOWN else ""
    return f"It offers {', '.join(models[:NAMES_SHOWN])}{more}." if models else "It has no models yet."
