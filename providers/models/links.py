"""From a role's name to its model, which is made once and follows changes of configuration."""

import asyncio
import gc
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any

from providers.config.environment import resolved
from providers.config.models import ModelConfig, ProviderConfig, UnreadConfig
from providers.current import Current
from providers.models.driver import DriverConfig, ModelDriver, Target
from providers.models.failures import Callee, Failure
from runtime.errors import CallError

if TYPE_CHECKING:
    from httpx2 import AsyncClient

    from providers.models.link import Link


@dataclass(frozen=True, slots=True)
class Route:
    role: str
    model: ModelConfig
    provider: ProviderConfig

    @property
    def callee(self) -> Callee:
        return Callee(self.model.provider, address_of(self.provider.config), self.model.config.model)


def address_of(config: DriverConfig) -> str | None:
    return getattr(config, "base_url", None) or getattr(config, "endpoint", None)


def usable(name: str, provider: ProviderConfig) -> tuple[ModelDriver[Any], DriverConfig]:
    """Its driver, and its settings with their references filled in."""
    try:
        driver = provider.driver
    except ValueError as error:
        raise Failure("setup", f'Provider "{name}" cannot be used: {error}.') from None
    if isinstance(provider.config, UnreadConfig):
        fix = "Save it again in the admin site, or apply its file again."
        raise Failure("setup", f'The settings of provider "{name}" were read without its present driver. {fix}')
    return driver, resolved(provider.config, owner=f'Provider "{name}"', code="model")


@cache
def _spare_the_collector(kind: str) -> None:
    """What a driver's first use imported stays for good, so the collector need not walk it during calls."""
    gc.freeze()


class Links:
    def __init__(self, current: Current) -> None:
        self._current = current
        self._made: dict[str, tuple[Route, Link]] = {}
        self._making = asyncio.Lock()
        self._clients: dict[bool, AsyncClient] = {}

    def route(self, role: str) -> Route:
        config = self._current.config
        if (model := config.models.get(role)) is None:
            shortcut = ", or start Flowyard with OPENAI_API_KEY set" if role == "general" else ""
            fix = f"Add a provider and this role in the admin site, or in providers.yaml and models.yaml{shortcut}."
            raise CallError("model", f'No model is configured for the role "{role}". {fix}')
        if model.provider not in config.providers:
            fix = "Add it in the admin site or in providers.yaml."
            raise CallError("model", f'The role "{role}" uses provider "{model.provider}", which is missing. {fix}')
        return Route(role, model, config.providers[model.provider])

    async def link(self, route: Route) -> "Link":
        if not self._has(route):
            async with self._making:
                if not self._has(route):
                    self._made[route.role] = route, await asyncio.to_thread(self._make, route)
                    _spare_the_collector(route.provider.type)
        return self._made[route.role][1]

    def _has(self, route: Route) -> bool:
        return route.role in self._made and self._made[route.role][0] == route

    def _make(self, route: Route) -> "Link":
        from providers.models.link import Link
        from providers.models.transport import model_client

        name = route.model.provider
        driver, config = usable(name, route.provider)
        options = resolved(route.model.config, owner=f'The model role "{route.role}"', code="model")
        if (public_only := route.provider.public_only) not in self._clients:
            self._clients[public_only] = model_client(self._current.guard(public_only))
        callee = Callee(name, address_of(config), options.model)
        try:
            return Link(driver, config, Target(name, options, self._clients[public_only]), callee)
        except UnicodeEncodeError as error:
            raise callee.explain(error) from error
        except Exception as error:
            raise Failure("setup", f'Provider "{name}" could not be set up: {error}. Check its settings.') from error

    async def aclose(self) -> None:
        for client in self._clients.values():
            await client.aclose()
