"""Everything that one workspace's runs share with the outside world."""

from collections.abc import Iterable
from ipaddress import IPv4Network, IPv6Network, ip_network

from providers.config.entries import Config
from providers.current import Current, OnHealth
from providers.files import ReadFile, no_files
from providers.http.client import GuardedHttp
from providers.mail.threads import FindThread, no_threads
from providers.models.roles import ModelRoles
from providers.tools.hosting import Hosting
from providers.tools.source import Extras
from providers.tools.std import Memory
from providers.tools.toolsets import Toolsets
from runtime.ports import Outside, ToolInfo


class Connections:
    """Long-lived, and used from one asyncio loop. Nothing connects, starts or is imported until a call needs it."""

    def __init__(
        self,
        config: Config,
        allowed_networks: Iterable[str | IPv4Network | IPv6Network] = (),
        *,
        read_file: ReadFile = no_files,
        find_thread: FindThread = no_threads,
        on_health: OnHealth | None = None,
        hosting: Hosting | None = None,
    ) -> None:
        self._current = Current(config, on_health, [ip_network(network, strict=False) for network in allowed_networks])
        self._http = GuardedHttp(self._current)
        self._models = ModelRoles(self._current, read_file)
        self._toolsets = Toolsets(self._current, self._http, hosting or Hosting(), find_thread)

    def outside(self, memory: Memory) -> Outside:
        """Cheap, and follows later changes of configuration."""
        return Outside(tools=self._toolsets.with_memory(memory), models=self._models, http=self._http)

    def reconfigure(self, config: Config) -> None:
        """Unchanged toolsets keep their sessions. The others close once their calls have finished."""
        self._current.replace(config)
        self._toolsets.follow_config()

    async def list_tools(self, toolset: str) -> list[ToolInfo]:
        """Asks the toolset afresh. Raises `CallError` if it is unknown, disabled or out of reach."""
        return await self._toolsets.list_tools(toolset)

    def expire_tools(self, toolset: str) -> None:
        """Its tools are listed afresh when one is next needed."""
        self._toolsets.expire_tools(toolset)

    async def list_extras(self, toolset: str) -> Extras:
        """Its resources and prompts."""
        return await self._toolsets.list_extras(toolset)

    async def probe(self, toolset: str) -> None:
        await self._toolsets.probe(toolset)

    async def aclose(self) -> None:
        await self._toolsets.aclose()
        await self._models.aclose()
        await self._http.aclose()
