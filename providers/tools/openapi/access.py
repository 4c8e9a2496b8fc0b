"""The credentials of an OpenAPI toolset."""

import asyncio
from time import monotonic
from urllib.parse import quote_plus

from providers.config.environment import resolved
from providers.config.toolsets import ClientCredentials, OpenApi
from providers.current import Current
from providers.http.client import GuardedHttp
from providers.http.exchange import Exchange, Refused
from providers.sensitive import basic_token
from runtime.errors import CallError
from runtime.language.data import Json

MOST_TOKEN_BYTES = 100_000
EARLY_SECONDS = 30
ASSUMED_LIFE_SECONDS = 3600


class Access:
    """A client-credentials token is kept in memory, since each worker can simply ask for its own."""

    def __init__(self, owner: str, current: Current, http: GuardedHttp, *, is_operators: bool) -> None:
        self._is_operators = is_operators
        self._owner = owner
        self._current = current
        self._http = http
        self._token = ""
        self._good_until = 0.0
        self._asking = asyncio.Lock()

    async def authorization(self, config: OpenApi) -> dict[str, str]:
        if config.username:
            return {"Authorization": f"Basic {basic_token(config.username, config.password or '')}"}
        token = await self._fresh_token(config.oauth) if config.oauth else config.auth_token
        return {"Authorization": f"Bearer {token}"} if token else {}

    def forget(self, authorization: str) -> None:
        if authorization == f"Bearer {self._token}":
            self._good_until = 0.0

    async def _fresh_token(self, config: ClientCredentials) -> str:
        async with self._asking:
            if monotonic() >= self._good_until:
                answer = await self._ask(resolved(config, owner=self._owner, code="tool"))
                if not (isinstance(answer, dict) and isinstance(answer.get("access_token"), str)):
                    raise CallError("tool", f"{self._owner} got no access token. Check its oauth.tokenUrl.")
                life = str(answer.get("expires_in"))
                seconds = int(life) if life.isdecimal() else ASSUMED_LIFE_SECONDS
                self._token = answer["access_token"]
                self._good_until = monotonic() + max(seconds - EARLY_SECONDS, seconds / 2)
        self._current.learn(self._token)
        return self._token

    async def _ask(self, config: ClientCredentials) -> Json:
        """Every server should take the client's secret as a header, and some take it only in the form."""
        login = basic_token(quote_plus(config.client_id), quote_plus(config.client_secret))
        self._current.learn(login)
        try:
            try:
                return await self._post(config, {}, {"Authorization": f"Basic {login}"})
            except Refused as refusal:
                if refusal.status not in (400, 401):
                    raise
            return await self._post(config, {"client_id": config.client_id, "client_secret": config.client_secret}, {})
        except CallError as error:
            raise CallError("tool", f"{self._owner} could not sign in. {error.message}") from None

    async def _post(self, config: ClientCredentials, form: dict[str, str], headers: dict[str, str]) -> Json:
        client = self._http.client(is_operators=self._is_operators)
        form |= {"grant_type": "client_credentials"} | ({"scope": " ".join(config.scopes)} if config.scopes else {})
        request = client.build_request(
            "POST", config.token_url, data=form, headers={"Accept": "application/json"} | headers
        )
        return (await Exchange.within_origin(client, request, MOST_TOKEN_BYTES)).as_json()["body"]
