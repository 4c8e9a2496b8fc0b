import asyncio
import gzip
import threading
from base64 import b64encode
from ipaddress import ip_address

import pytest

from providers.http import transport
from runtime.ports import HttpRequest
from tests.providers.helpers import SECRET, failure, outside
from tests.support.web_server import HANG_UP, Page, WebServer, redirect


@pytest.fixture
def http(connect):
    return outside(connect()).http


@pytest.fixture
def site(serve):
    return serve(lambda _: Page({"ok": True}))


def to(site, method="GET", path="/", **fields):
    return HttpRequest(method, site.url + path, **{"hosts": (site.host,)} | fields)


async def test_a_request_carries_its_query_body_and_idempotency_key(http, site):
    query = {"q": "a&b=c", "tag": [1, True], "absent": None}

    response = await http.send(to(site, "post", "/orders?sig=a%2fb", query=query, body={"n": 1}, idempotency_key="k1"))

    (received,) = site.requests
    assert (received.method, received.path) == ("POST", "/orders?sig=a%2fb&q=a%26b%3Dc&tag=1&tag=true")
    assert (received.json, received.headers["Idempotency-Key"]) == ({"n": 1}, "k1")
    assert (response["status"], response["body"]) == (200, {"ok": True})
    assert response["headers"]["content-type"] == "application/json"


async def test_text_is_sent_as_it_is(http, site):
    await http.send(to(site, "PUT", body="café", headers={"content-type": "text/csv"}))

    assert site.requests[0].body == "café".encode()
    assert site.requests[0].headers.get_all("Content-Type") == ["text/csv"]


@pytest.mark.parametrize(
    ("content", "kind", "body"),
    [
        (b"", "application/json", None),
        (b'\xef\xbb\xbf{"a": 1}', "Application/Problem+JSON; charset=utf-8", {"a": 1}),
        (b'{"a": NaN}', "application/json", '{"a": NaN}'),
        (b"[1]", "text/plain", "[1]"),
        (b"caf\xe9", "text/plain; charset=iso-8859-1", "café"),
    ],
)
async def test_a_body_is_json_only_if_it_says_so_and_is(http, serve, content, kind, body):
    site = serve(lambda _: Page(content, headers={"Content-Type": kind}))

    assert (await http.send(to(site)))["body"] == body


@pytest.mark.parametrize(("status", "in_doubt"), [(404, False), (500, False), (502, True), (503, False), (504, True)])
async def test_other_than_2xx_fails(http, serve, status, in_doubt):
    site = serve(lambda _: Page(b"No such order", status))

    error = await failure(http.send(to(site, "POST", "/?key=private")))

    assert (error.code, error.in_doubt, len(site.requests)) == ("http", in_doubt, 1)
    assert f"answered {status}" in error.message
    assert "No such order" in error.message
    assert "private" not in error.message


@pytest.mark.parametrize("answer", [HANG_UP, Page(b"a", headers={"Content-Type": "text/plain; charset=hex"})])
async def test_a_lost_or_unreadable_answer_is_in_doubt(http, serve, answer):
    site = serve(lambda _: answer)

    assert (await failure(http.send(to(site, "POST")))).in_doubt
    assert len(site.requests) == 1


async def test_a_refused_connection_is_not_in_doubt(http):
    with WebServer(None) as stopped:
        pass

    error = await failure(http.send(to(stopped, "POST")))

    assert "Could not connect" in error.message
    assert not error.in_doubt


@pytest.mark.parametrize("name", ["127.0.0.1", "localhost", "[::ffff:127.0.0.1]"])
async def test_loopback_is_refused_unless_allowed(connect, site, name):
    host = f"{name}:{site.server_port}"

    error = await failure(outside(connect(allowed=[])).http.send(HttpRequest("GET", f"http://{host}/", (host,))))

    assert "FLOWYARD_ALLOWED_NETWORKS" in error.message
    assert (site.requests, error.in_doubt) == ([], False)


def answer_lookups(monkeypatch, **names):
    looked_up, resolve = [], transport.resolve

    async def scripted(host):
        looked_up.append(host)
        return [ip_address(names[host])] if host in names else await resolve(host)

    monkeypatch.setattr(transport, "resolve", scripted)
    return looked_up


async def test_the_connection_goes_to_the_address_that_was_checked(http, site, monkeypatch):
    looked_up = answer_lookups(monkeypatch, localhost="127.0.0.1")
    host = f"localhost:{site.server_port}"

    await http.send(HttpRequest("GET", f"http://{host}/", (host,)))

    assert (looked_up, site.requests[0].headers["Host"]) == (["localhost"], host)


async def test_a_redirect_is_checked_against_the_guard(http, serve, site, monkeypatch):
    answer_lookups(monkeypatch, localhost="127.0.0.2")
    inner = f"localhost:{site.server_port}"
    front = serve(lambda _: redirect(f"http://{inner}/"))

    error = await failure(http.send(to(front, hosts=(front.host, inner))))

    assert "not a public address" in error.message
    assert site.requests == []


@pytest.mark.parametrize(("status", "in_doubt"), [(303, True), (307, False)])
async def test_a_redirect_is_checked_against_the_granted_hosts(http, serve, site, status, in_doubt):
    front = serve(lambda _: redirect(site.url, status))

    error = await failure(http.send(to(front, "POST")))

    assert "permissions.hosts" in error.message
    assert (site.requests, error.in_doubt) == ([], in_doubt)


async def test_endless_redirects_are_given_up(http, serve):
    site = serve(lambda _: redirect("/again"))

    assert "10 redirects" in (await failure(http.send(to(site)))).message


async def test_credentials_follow_a_redirect_only_within_their_host(connect, serve, site):
    front = serve(lambda request: redirect("/next" if request.path == "/" else site.url, 307))
    credential = {"type": "header", "header": "X-Key", "value": SECRET, "hosts": [front.host]}
    request = to(front, "POST", hosts=(front.host, site.host), auth="shop", headers={"X-Own": "1"}, body=[1])

    await outside(connect(credentials={"shop": credential})).http.send(request)

    assert [received.headers["X-Key"] for received in front.requests] == [SECRET, SECRET]
    assert (site.requests[0].headers["X-Key"], site.requests[0].headers["X-Own"]) == (None, None)
    assert site.requests[0].json == [1]


@pytest.mark.parametrize(
    ("fields", "scheme", "sent"),
    [
        ({"type": "bearer", "token": "${SHOP}"}, "Bearer", SECRET),
        (
            {"type": "basic", "username": "bot", "password": "${SHOP}"},
            "Basic",
            b64encode(f"bot:{SECRET}".encode()).decode(),
        ),
    ],
)
async def test_a_credential_is_sent_and_its_echo_redacted(connect, serve, monkeypatch, fields, scheme, sent):
    monkeypatch.setenv("SHOP", SECRET)
    site = serve(lambda request: Page({"got": request.headers["Authorization"]}))
    http = outside(connect(credentials={"shop": fields | {"hosts": [site.host]}})).http

    response = await http.send(to(site, auth="shop"))

    assert site.requests[0].headers["Authorization"] == f"{scheme} {sent}"
    assert response["body"] == {"got": f"{scheme} [redacted]"}


async def test_a_credential_goes_to_no_other_host(connect, site):
    http = outside(connect(credentials={"shop": {"type": "bearer", "token": SECRET, "hosts": ["127.0.0.1:1"]}})).http

    assert "is only for 127.0.0.1:1" in (await failure(http.send(to(site, auth="shop")))).message
    assert "credentials.yaml" in (await failure(http.send(to(site, auth="other")))).message
    assert site.requests == []


async def test_a_credential_for_a_bare_host_is_not_sent_in_the_clear(connect):
    credentials = {"shop": {"type": "bearer", "token": SECRET, "hosts": ["127.0.0.1"]}}
    http = outside(connect(allowed=[], credentials=credentials)).http

    error = await failure(http.send(HttpRequest("GET", "http://127.0.0.1/", hosts=(), auth="shop")))

    assert "HTTPS only" in error.message


@pytest.mark.parametrize(
    "fields",
    [
        {"headers": {"X-Note": "a\r\nX-Admin: 1"}},
        {"headers": {"Bad Name": "a"}},
        {"headers": {"host": "other"}},
        {"method": "GET /x"},
        {"path": "/a\r\nb"},
        {"hosts": ()},
    ],
)
async def test_a_request_that_could_be_misread_is_not_sent(http, site, fields):
    error = await failure(http.send(to(site, **fields)))

    assert (error.code, error.in_doubt, site.requests) == ("http", False, [])


async def test_proxy_variables_are_ignored(http, serve, site, monkeypatch):
    proxy = serve(lambda _: Page())
    for name, value in {"http_proxy": proxy.url, "all_proxy": proxy.url, "no_proxy": ""}.items():
        monkeypatch.setenv(name, value)
        monkeypatch.setenv(name.upper(), value)

    await http.send(to(site))

    assert (len(site.requests), proxy.requests) == (1, [])


async def test_no_cookie_is_kept(http, serve):
    site = serve(lambda _: Page(headers={"Set-Cookie": "session=1; Path=/"}))

    await http.send(to(site))
    await http.send(to(site))

    assert site.requests[1].headers["Cookie"] is None


async def test_the_size_limit_counts_decompressed_bytes(http, serve):
    site = serve(lambda _: Page(gzip.compress(bytes(11_000_000)), headers={"Content-Encoding": "gzip"}))

    error = await failure(http.send(to(site, "POST")))

    assert "over 10,000,000 bytes" in error.message
    assert error.in_doubt


async def test_hundreds_of_calls_are_in_flight_at_once(http, serve):
    everyone = threading.Barrier(250, timeout=60)
    site = serve(lambda _: Page(everyone.wait()))

    responses = await asyncio.gather(*(http.send(to(site)) for _ in range(250)))

    assert sorted(response["body"] for response in responses) == list(range(250))
