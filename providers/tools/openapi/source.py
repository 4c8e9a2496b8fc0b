import asyncio
import logging
from typing import TYPE_CHECKING

from providers.config.environment import resolved
from providers.config.toolsets import OpenApi
from providers.current import Current
from providers.http.client import GuardedHttp
from providers.lazy import preload
from providers.tools.source import Source, ToolError
from runtime.errors import CallError
from runtime.language.data import JsonObject
from runtime.ports import ToolContext, ToolInfo, ToolResult

if TYPE_CHECKING:
    from providers.tools.openapi.api import Api, Described

logger = logging.getLogger(__name__)


class OpenApiSource(Source):
    def __init__(self, name: str, config: OpenApi, current: Current, http: GuardedHttp) -> None:
        super().__init__(name)
        self._config = config
        self._current = current
        self._http = http
        self._api: Api | None = None
        self._described: Described | None = None
        self._loading = asyncio.Lock()

    async def tools(self) -> list[ToolInfo]:
        _, described = await self._loaded(afresh=True)
        return [operation.tool for operation in described.operations.values()]

    async def call(self, tool: str, arguments: JsonObject, caller: ToolContext) -> ToolResult:
        api, described = await self._loaded()
        if (operation := described.operations.get(tool)) is None:
            raise ToolError(f'{self.owner} has no operation "{tool}" in its document.')
        return ToolResult(await api.call(described.base_url, operation, arguments, caller))

    async def probe(self) -> None:
        api, described = await self._loaded()
        await api.probe(described.base_url)

    async def _loaded(self, *, afresh: bool = False) -> tuple["Api", "Described"]:
        await preload("providers.tools.openapi.api")
        from providers.tools.openapi.api import Api

        if self._api is None:
            self._api = Api(
                self.owner, resolved(self._config, owner=self.owner, code="tool"), self._current, self._http
            )
        if afresh or self._described is None:
            async with self._loading:
                if afresh or self._described is None:
                    self._described = await self._describe(self._api)
        return self._api, self._described

    async def _describe(self, api: "Api") -> "Described":
        try:
            return await api.describe(self._described)
        except CallError as error:
            if self._described is None:
                raise
            # The API may well be up while the site that holds its document is not.
            logger.warning("%s Its earlier document stays in use.", error.message)
            return self._described
