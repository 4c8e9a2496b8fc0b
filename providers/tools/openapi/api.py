"""One REST API: its document, where its calls go, and sending them."""

import asyncio
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from urllib.parse import urljoin

import httpx2

from providers.config.toolsets import OpenApi
from providers.current import Current
from providers.http.client import MOST_RESPONSE_BYTES, GuardedHttp
from providers.http.diagnosis import network_diagnosis
from providers.http.exchange import Answer, Exchange, Refused
from providers.http.transport import merged_headers
from providers.tools.headers import context_headers
from providers.tools.openapi.access import Access
from providers.tools.openapi.document import MOST_BYTES, BadDocument, Document
from providers.tools.openapi.operations import Operation, Operations
from providers.tools.openapi.requests import build
from providers.tools.source import ToolError
from runtime.errors import CallError
from runtime.language.data import Json, JsonObject
from runtime.ports import ToolContext

LOADING_SECONDS = 60
BINARY_TYPES = ("image/", "audio/", "video/", "application/pdf", "application/zip")


@dataclass(frozen=True, slots=True)
class Described:
    digest: bytes
    operations: dict[str, Operation]
    base_url: str


class Api:
    def __init__(self, owner: str, config: OpenApi, current: Current, http: GuardedHttp) -> None:
        self._owner = owner
        self._config = config
        self._http = http
        self._access = Access(owner, current, http, is_operators=not config.public_only)

    async def describe(self, earlier: Described | None) -> Described:
        try:
            async with asyncio.timeout(LOADING_SECONDS):
                content = await (self._download() if self._config.is_remote else asyncio.to_thread(self._read))
            return await asyncio.to_thread(self._described, content, earlier)
        except BadDocument as error:
            raise CallError("tool", f"{self._owner}: the document {self._config.spec} {error}") from None
        except (CallError, OSError, httpx2.InvalidURL) as error:
            cause = getattr(error, "strerror", None) or str(error) or "It did not come in time"
            raise CallError("tool", f"{self._owner} could not read {self._config.spec}. {cause}") from None

    async def call(self, base_url: str, operation: Operation, arguments: JsonObject, caller: ToolContext) -> Json:
        from_run = context_headers(self._owner, self._config.context_headers, caller.context)
        key = {} if operation.method in ("GET", "HEAD") else {"Idempotency-Key": caller.idempotency_key}
        may_renew = self._config.oauth is not None
        while True:
            headers = merged_headers(key, await self._own_headers(), from_run)
            try:
                return _output(await self._send(base_url, operation, arguments, headers))
            except Refused as refusal:
                if not (refusal.status == 401 and may_renew and not refusal.in_doubt):
                    raise _as_tool_failure(refusal) from None
                self._access.forget(headers["Authorization"])
                may_renew = False
            except CallError as error:
                error.code = "tool"
                raise

    async def probe(self, base_url: str) -> None:
        """Any answer will do: no document says which call is harmless, so the credentials go untried."""
        client = self._client()
        try:
            await client.head(base_url)
        except (CallError, httpx2.HTTPError, httpx2.InvalidURL) as error:
            cause = network_diagnosis(error) or str(error)
            raise CallError(
                "tool", f"{self._owner} has a good document, but cannot reach {base_url}: {cause}"
            ) from None

    async def _send(
        self, base_url: str, operation: Operation, arguments: JsonObject, headers: httpx2.Headers
    ) -> Answer:
        client = self._client()
        try:
            request = build(client, base_url, operation, arguments, headers, self._config.api_key)
        except (UnicodeError, httpx2.InvalidURL) as error:
            raise ToolError(f"The arguments for {operation.tool.name} cannot be sent: {error}") from None
        return await Exchange.within_origin(client, request, MOST_RESPONSE_BYTES)

    def _client(self) -> httpx2.AsyncClient:
        """An address that only a file names was not chosen by the operator, so the guard applies to it."""
        is_chosen = bool(self._config.base_url) or self._config.is_remote
        return self._http.client(is_operators=is_chosen and not self._config.public_only)

    async def _own_headers(self) -> httpx2.Headers:
        return merged_headers(self._config.headers, await self._access.authorization(self._config))

    async def _download(self) -> str:
        spec, client = self._config.spec, self._client()
        is_the_apis = _same_origin(spec, self._config.base_url or spec)
        request = client.build_request("GET", spec, headers=await self._own_headers() if is_the_apis else None)
        return (await Exchange.within_origin(client, request, MOST_BYTES)).text

    def _read(self) -> bytes:
        with Path(self._config.spec).open("rb") as file:
            return file.read(MOST_BYTES + 1)

    def _described(self, content: bytes | str, earlier: Described | None) -> Described:
        digest = sha256(content.encode() if isinstance(content, str) else content).digest()
        if earlier and earlier.digest == digest:
            return earlier
        config, document = self._config, Document(content)
        try:
            operations = Operations(
                document, [*config.headers, *config.context_headers], bool(config.api_key)
            ).by_name()
            base_url = config.base_url or self._server(document)
        except (TypeError, AttributeError, LookupError, ValueError):
            raise BadDocument("does not follow OpenAPI 3 in its paths or servers. Validate it.") from None
        if config.api_key and not any(operation.key_place for operation in operations.values()):
            raise BadDocument("does not say where an API key goes. Put the key in headers or authToken instead.")
        return Described(digest, operations, base_url)

    def _server(self, document: Document) -> str:
        spec, is_remote = self._config.spec, self._config.is_remote
        url = urljoin(spec, document.server) if is_remote else document.server
        if not url.lower().startswith(("http://", "https://")):
            raise BadDocument("names no server. Set baseUrl to the API's address.")
        # Otherwise whoever can change the document could have the credentials sent to them.
        if is_remote and not _same_origin(url, spec):
            raise BadDocument(f"names a server elsewhere, {url}. If calls should go there, set baseUrl to it.")
        return url


def _same_origin(one: str, other: str) -> bool:
    return httpx2.URL(one).origin == httpx2.URL(other).origin


def _output(answer: Answer) -> Json:
    if "\0" in answer.text or answer.media_type.startswith(BINARY_TYPES):
        return f"[{answer.media_type or 'binary'} left out]"
    return answer.as_json()["body"]


def _as_tool_failure(refusal: Refused) -> CallError:
    if refusal.status in (401, 403):
        return CallError("tool", f"{refusal.message} Check the toolset's credentials.", in_doubt=refusal.in_doubt)
    if refusal.status < 500:
        return ToolError(refusal.message, in_doubt=refusal.in_doubt)
    return CallError("tool", refusal.message, in_doubt=refusal.in_doubt)
