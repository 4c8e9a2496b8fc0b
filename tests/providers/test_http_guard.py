"""The guard against names and redirects. Only 127.0.0.1 is allowed, so a server on 127.0.0.2 is an internal one."""

import gzip
import tracemalloc
from ipaddress import ip_address

import pytest

from providers.http import transport
from runtime.ports import HttpRequest
from tests.providers.helpers import failure, outside
from tests.support.web_server import Page, WebServer, redirect

ALLOWED, INTERNAL = "127.0.0.1", "127.0.0.2"


@pytest.fixture
def get(connect):
    http = outside(connect()).http
    return lambda host, *granted: http.send(HttpRequest("GET", f"http://{host}/", (host, *granted)))


@pytest.fixture
def internal():
    with WebServer(lambda _: Page("internal"), INTERNAL) as server:
        yield server
    assert server.requests == []


@pytest.fixture
def allowed(internal):
    """On the same port as `internal`, so that only the address tells them apart."""
    with WebServer(lambda _: Page("allowed"), ALLOWED, internal.server_port) as server:
        yield server


@pytest.fixture
def lookups(monkeypatch):
    """What each look-up of `localhost` gives, in turn."""
    answers = []

    async def resolve(host):
        return list(map(ip_address, answers.pop(0) if host == "localhost" else [host]))

    monkeypatch.setattr(transport, "resolve", resolve)
    return answers


async def test_a_name_whose_address_changes_is_judged_again(get, allowed, lookups):
    lookups += [[ALLOWED], [INTERNAL]]

    assert (await get(f"localhost:{allowed.server_port}"))["body"] == "allowed"
    assert "not a public address" in (await failure(get(f"localhost:{allowed.server_port}"))).message


async def test_a_name_that_changes_between_a_redirect_and_its_target_is_refused(get, allowed, lookups):
    allowed.answer = lambda _: redirect("/again")
    lookups += [[ALLOWED], [INTERNAL]]

    assert "not a public address" in (await failure(get(f"localhost:{allowed.server_port}"))).message
    assert len(allowed.requests) == 1


async def test_of_a_names_addresses_only_the_permitted_are_tried(get, allowed, lookups):
    lookups.append([INTERNAL, ALLOWED])

    assert (await get(f"localhost:{allowed.server_port}"))["body"] == "allowed"


@pytest.mark.parametrize("spelling", [INTERNAL, "127.2", "2130706434", "0x7f000002", "[::ffff:7f00:2]"])
async def test_a_later_redirect_is_refused_however_it_spells_the_address(get, serve, internal, spelling):
    target = f"{spelling}:{internal.server_port}"
    front = serve(lambda request: redirect("/on", 307) if request.path == "/" else redirect(f"//{target}/"))

    error = await failure(get(front.host, target))

    assert "not a public address" in error.message
    assert len(front.requests) == 2


async def test_a_redirect_cannot_pass_one_host_off_as_another(get, serve, allowed):
    front = serve(lambda _: redirect(f"http://{front.host}@{allowed.host}/"))

    assert "permissions.hosts" in (await failure(get(front.host))).message
    assert allowed.requests == []


async def test_a_redirect_cannot_lead_to_a_file(get, serve, tmp_path):
    (tmp_path / "private").write_text("not for workflows")
    front = serve(lambda _: redirect((tmp_path / "private").as_uri()))

    assert "not for workflows" not in (await failure(get(front.host))).message


async def test_an_answer_that_is_compressed_twice_is_refused_without_being_unpacked(get, serve):
    packed = gzip.compress(gzip.compress(bytes(10_000_000)) * 100)
    site = serve(lambda request: Page(packed, headers={"Content-Encoding": "gzip, gzip"}))
    await failure(get(site.host))  # So that imports are not counted.

    tracemalloc.start()
    try:
        error, peak = await failure(get(site.host)), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()

    assert "over 10,000,000 bytes" in error.message
    assert peak < 50_000_000
