"""What the built-in drivers share."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from providers.models.driver import write_only
from runtime.language.data import Json

if TYPE_CHECKING:
    from httpx2 import AsyncClient


def extra_headers() -> Any:
    return write_only(default_factory=dict, title="Extra headers")


def bearer(key: str | None, headers: Mapping[str, str]) -> dict[str, str]:
    has_its_own = any(name.lower() == "authorization" for name in headers)
    return {**({"Authorization": f"Bearer {key}"} if key and not has_its_own else {}), **headers}


def below(base_url: str, path: str) -> str:
    """Keeps a query, such as a gateway's `?api-version=`, at the end."""
    base, mark, query = base_url.partition("?")
    return f"{base.rstrip('/')}/{path}{mark}{query}"


async def get_json(http: "AsyncClient", url: str, headers: Mapping[str, str]) -> Json:
    return (await http.get(url, headers=headers)).raise_for_status().json()


def only_these_headers(client: Any, headers: Mapping[str, str]) -> None:
    """The SDKs add headers from the server's environment, which must not go to an address that an admin chose."""
    client._custom_headers = dict(headers)
