import asyncio
import json
import subprocess
import sys

import httpx2
import pytest

from editor.asgi import application

OVERVIEW = {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "overview"}}


@pytest.fixture
def post(api):
    def post(body=OVERVIEW, *, site="http://localhost", method="POST", **headers):
        defaults = {"Authorization": f"Bearer {api.token}", "Accept": "application/json, text/event-stream"}
        headers = defaults | {"Content-Type": "application/json"} | headers
        content = body if isinstance(body, str) else json.dumps(body)
        client = httpx2.AsyncClient(transport=httpx2.ASGITransport(application))
        return asyncio.run(client.request(method, f"{site}/mcp", content=content, headers=headers))

    return post


def test_only_a_token_lets_a_client_in(post, operator):
    cookie = f"sessionid={operator.cookies['sessionid'].value}"

    assert post().status_code == 200
    assert post(Authorization="Bearer wrong").json()["error"]["data"]["code"] == "invalid-token"
    refused = post(Authorization="", Cookie=cookie)
    assert (refused.status_code, "http://localhost/agents" in refused.json()["error"]["message"]) == (401, True)
    assert post(method="GET").status_code == 405


def test_it_answers_at_a_configured_host_name_and_links_to_the_public_address(post, settings):
    site = "http://flows.example.com"
    assert post(site=site).status_code == 400

    settings.ALLOWED_HOSTS, settings.PUBLIC_URL = [".example.com"], "https://flows.example.com"

    create = {"name": "workflow", "arguments": {"action": "create", "source": "name: a"}}
    reply = post(OVERVIEW | {"params": create}, site=site, Origin=settings.PUBLIC_URL)
    assert '"link":"https://flows.example.com/workflows/a"' in reply.text
    assert post(site=site, Origin="https://elsewhere.example.org").status_code == 403


def test_bodies_that_are_too_large_or_not_json_data_are_refused(post):
    start = {"name": "run", "arguments": {"action": "start", "deployment": "a", "input": float("nan")}}

    assert post(" " * (8 * 2**20 + 1)).status_code == 413
    assert post("{").status_code == 400
    assert post("[" * 100_000).status_code == 400
    reply = post(OVERVIEW | {"params": start})
    assert reply.status_code == 400 or "invalid-request" in reply.text


def test_a_fault_in_a_tool_tells_the_log_and_not_the_caller(post, monkeypatch, caplog):
    monkeypatch.setattr("editor.mcp.overview._by_category", lambda _: {}["a secret"])

    reply = post().text

    assert ("server-error" in reply, "a secret" in reply, "a secret" in caplog.text) == (True, False, True)


def test_the_web_server_starts_without_the_sdk():
    script = "import django, sys, tests.settings; django.setup(); import editor.asgi; sys.exit('mcp' in sys.modules)"
    environment = {"DJANGO_SETTINGS_MODULE": "tests.settings"}

    assert subprocess.run([sys.executable, "-c", script], env=environment).returncode == 0
