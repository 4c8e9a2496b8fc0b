"""From a workflow's request to one that can be sent."""

import re
from urllib.parse import urlencode, urlsplit

import httpx2

from providers.config.entries import Config, CredentialConfig
from providers.config.environment import resolved
from providers.config.toolsets import HEADER_NAME as TOKEN
from providers.sensitive import basic_token
from runtime.errors import CallError
from runtime.language.data import JsonObject
from runtime.language.hosts import is_granted
from runtime.language.values import as_text
from runtime.ports import HttpRequest

CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0a-\x1f\x7f]")
FRAMING_HEADERS = {"host", "content-length", "transfer-encoding", "connection", "upgrade"}


def build(client: httpx2.AsyncClient, request: HttpRequest, config: Config) -> httpx2.Request:
    method = request.method.upper()
    if not TOKEN.fullmatch(method) or method == "CONNECT":
        raise CallError("http", f'"{request.method}" is not a method that can be used. Try GET or POST.')
    try:
        url = _with_query(httpx2.URL(request.url.strip()), request.query)
        headers = _headers(request, _authorization(config, request.auth, str(url)) if request.auth else {})
        if isinstance(request.body, str):
            return client.build_request(method, url, headers=headers, content=request.body)
        return client.build_request(method, url, headers=headers, json=request.body)
    except (httpx2.InvalidURL, UnicodeError) as error:
        raise CallError("http", f"The request cannot be sent as written: {error}") from None


def _with_query(url: httpx2.URL, query: JsonObject) -> httpx2.URL:
    """Adds to the URL's own query, and leaves that as it is spelt, since it may be signed."""
    lists = {name: value if isinstance(value, list) else [value] for name, value in query.items()}
    added = urlencode([(name, as_text(item)) for name, items in lists.items() for item in items if item is not None])
    return url.copy_with(query=b"&".join(filter(None, [url.query, added.encode()]))) if added else url


def _headers(request: HttpRequest, authorization: dict[str, str]) -> httpx2.Headers:
    headers = httpx2.Headers(encoding="utf-8")
    if request.idempotency_key:
        headers["Idempotency-Key"] = request.idempotency_key
    if isinstance(request.body, str):
        headers["Content-Type"] = "text/plain; charset=utf-8"
    for name, value in [*request.headers.items(), *authorization.items()]:
        if not TOKEN.fullmatch(name) or CONTROL_CHARACTER.search(value):
            raise CallError("http", f"The header {name!r} holds a line break or another character that is not allowed.")
        if name.lower() in FRAMING_HEADERS:
            raise CallError("http", f"The header {name} is set automatically. Remove it.")
        headers[name] = value.strip()
    return headers


def _authorization(config: Config, name: str, url: str) -> dict[str, str]:
    if name not in config.credentials:
        raise CallError("http", f'There is no credential "{name}". Add it in the admin site or in credentials.yaml.')
    credential = resolved(config.credentials[name], owner=f'The credential "{name}"', code="http")
    if not _may_go_to(credential, url):
        rule = "A host without a port means HTTPS only."
        raise CallError("http", f'The credential "{name}" is only for {", ".join(credential.hosts)}. {rule}')
    match credential.type:
        case "bearer":
            return {"Authorization": f"Bearer {credential.token}"}
        case "basic":
            return {"Authorization": f"Basic {basic_token(credential.username or '', credential.password or '')}"}
        case "header":
            return {credential.header or "": credential.value or ""}


def _may_go_to(credential: CredentialConfig, url: str) -> bool:
    """A workflow's author must not be able to send a secret in the clear by writing `http://`."""
    is_secure = urlsplit(url).scheme == "https"
    return is_granted(url, [host for host in credential.hosts if is_secure or re.search(r":\d+$", host)])
