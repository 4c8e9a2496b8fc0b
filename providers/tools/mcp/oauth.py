"""OAuth for one MCP toolset. The SDK refreshes tokens under a lock in the store, so workers never spend one twice."""

from collections.abc import AsyncGenerator, Callable, Iterable, Iterator, Sequence
from contextlib import aclosing, contextmanager, suppress
from dataclasses import dataclass
from functools import partial

import httpx2
from mcp.client import oauth

from providers.config.environment import resolved
from providers.config.toolsets import McpHttp, McpOAuth
from providers.http.addresses import Network
from providers.http.diagnosis import network_diagnosis
from providers.http.transport import endpoint_client
from providers.tools.hosting import Hosting
from runtime.errors import CallError

NOTED_SECONDS = 30 * 24 * 3600


class OAuth:
    """The tokens belong to the toolset, whoever pressed Connect."""

    def __init__(
        self,
        name: str,
        config: McpHttp,
        hosting: Hosting,
        allowed: Sequence[Network] = (),
        on_secret: Callable[[str], None] = lambda _: None,
    ) -> None:
        self._owner = f'Toolset "{name}"'
        config = resolved(config, owner=self._owner, code="tool")
        assert config.oauth
        store = hosting.token_store(name) if hosting.token_store else oauth.InMemoryOAuthStore()
        self._store = _WatchedStore(store, on_secret)
        with self._explained():
            settings = {config.endpoint_url: _settings(resolved(config.oauth, owner=self._owner, code="tool"))}
        new_client = partial(endpoint_client, allowed if config.public_only else None)
        self._app = oauth.OAuthApp(
            "Flowyard", store=self._store, server_settings=settings, http_client_factory=new_client
        )
        self._user = self._app.auth(config.endpoint_url, user_id=name)

    @property
    def auth(self) -> httpx2.Auth:
        return _NotingScopes(self._user, self._store)

    async def start(self, redirect_uri: str, browser: str) -> str:
        """Where to send the person. `redirect_uri` holds `{issuer_hash}`, and only that `browser` can finish."""
        with self._explained():
            wanted = (await self._store.get(_wanted_key(self._user)) or "").split()
            request = await self._user.start_authorization(
                session_id=browser, redirect_uri=redirect_uri, additional_scopes=wanted
            )
        return request.url

    async def finish(self, callback_url: str, browser: str) -> None:
        with self._explained():
            await self._app.finish_authorization(callback_url, user_id=self._user.user_id, session_id=browser)

    async def status(self) -> oauth.AuthStatus:
        with self._explained():
            return await self._user.status()

    async def disconnect(self) -> None:
        with self._explained():
            await self._user.delete_tokens()

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (oauth.OAuthError, ValueError) as error:
            raise CallError("tool", explain(self._owner, error)) from None


def explain(owner: str, error: Exception) -> str:
    connect = "An admin can press Connect on its page in the admin site."
    match error:
        case oauth.AuthorizationRequiredError(reason="insufficient_scope"):
            return f"{owner} needs more access than it was given. {connect}"
        case oauth.AuthorizationRequiredError():
            return f"{owner} is not signed in, or its sign-in has expired. {connect}"
        case oauth.PreRegistrationRequiredError():
            fix = f"Register Flowyard there with the redirect URI {error.redirect_uri}, then enter the client ID."
            return f"{owner} signs in at the issuer {error.issuer}, where clients cannot register themselves. {fix}"
        case oauth.OAuthError(reason="insecure_server_url"):
            return f"{owner} cannot use OAuth over plain HTTP. Its server, its issuer and Flowyard all need HTTPS."
        case oauth.OAuthError(reason="issuer_mismatch"):
            return f"{owner} could not sign in. {error}. If you trust that server, set oauth.laxIssuer."
        case oauth.OAuthError(reason="resource_mismatch"):
            return f"{owner} could not sign in: the server's OAuth metadata is for another address. Check endpointUrl."
    cause = f" The cause: {found}" if (found := network_diagnosis(error)) else ""
    return f"{owner} could not sign in: {str(error).rstrip('.')}.{cause}"


def _settings(config: McpOAuth) -> oauth.ServerSettings:
    client = None
    if config.client_id and config.issuer:
        client = oauth.RegisteredClient(
            issuer=config.issuer, client_id=config.client_id, client_secret=config.client_secret
        )
    is_robot = config.grant == "client-credentials"
    return oauth.ServerSettings(
        client=client,
        issuer=config.issuer,
        grant=oauth.client_credentials if is_robot else None,
        scopes=config.scopes if is_robot else config.scopes or None,
        skip_issuer_metadata_validation=bool(config.lax_issuer),
    )


def _wanted_key(user: oauth.UserAuth) -> oauth.StoreKey:
    return oauth.StoreKey(kind="wanted_scopes", id=user.server_url)


@dataclass(frozen=True, slots=True)
class _WatchedStore:
    """Tells the redactor of every token that passes, including those that another worker fetched."""

    store: oauth.OAuthStore
    on_secret: Callable[[str], None]

    async def get(self, key: oauth.StoreKey, /) -> str | None:
        return self._watch(key, await self.store.get(key))

    async def compare_and_set(
        self, key: oauth.StoreKey, expected: str | None, value: str | None, ttl: int | None, /
    ) -> bool:
        return await self.store.compare_and_set(key, expected, self._watch(key, value), ttl)

    def _watch(self, key: oauth.StoreKey, value: str | None) -> str | None:
        if value and key.kind in ("tokens", "grant_tokens"):
            with suppress(ValueError):
                if tokens := oauth.StoredTokens.model_validate_json(value).tokens:
                    for secret in filter(None, (tokens.access_token, tokens.refresh_token)):
                        self.on_secret(secret)
        return value


class _NotingScopes(httpx2.Auth):
    """A run cannot ask a person for the scope that a call lacks, so it is noted for the next Connect."""

    def __init__(self, user: oauth.UserAuth, store: oauth.OAuthStore) -> None:
        self._user = user
        self._store = store

    async def async_auth_flow(self, request: httpx2.Request) -> AsyncGenerator[httpx2.Request, httpx2.Response]:
        try:
            async with aclosing(self._user.async_auth_flow(request)) as flow:
                request = await anext(flow)
                while True:
                    request = await flow.asend((yield request))
        except StopAsyncIteration:
            return
        except oauth.AuthorizationRequiredError as error:
            if error.challenge and error.challenge.scopes:
                await self._note(error.challenge.scopes)
            raise

    async def _note(self, scopes: Iterable[str]) -> None:
        noted = await self._store.get(key := _wanted_key(self._user))
        if (wanted := " ".join(sorted({*(noted or "").split(), *scopes}))) != noted:
            await self._store.compare_and_set(key, noted, wanted, NOTED_SECONDS)
