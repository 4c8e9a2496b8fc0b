"""The client scenarios of @modelcontextprotocol/conformance, against Flowyard's own toolsets."""

import asyncio
import json
import re
import shlex
import sys
from contextlib import aclosing
from pathlib import Path

import httpx2
import pytest
from mcp.client.oauth import InMemoryOAuthStore

from providers.config.entries import Config
from providers.connections import Connections
from providers.tools.hosting import Hosting
from providers.tools.mcp.oauth import OAuth
from runtime.errors import CallError
from tests.providers.helpers import output_of, outside

HERE = Path(__file__).parent
SUITE = HERE.parents[2] / "node_modules/@modelcontextprotocol/conformance/dist/index.js"
MOST_CONNECTS = 3

AUTH = """metadata-default metadata-var1 metadata-var2 metadata-var3 scope-from-www-authenticate scope-step-up
scope-from-scopes-supported scope-omitted-when-undefined scope-retry-limit token-endpoint-auth-basic resource-mismatch
token-endpoint-auth-post token-endpoint-auth-none pre-registration client-credentials-basic
2025-03-26-oauth-metadata-backcompat 2025-03-26-oauth-endpoint-fallback""".split()  # noqa: SIM905
SCENARIOS = ["initialize", "tools_call", "sse-retry", *(f"auth/{name}" for name in AUTH)]
# Their metadata names another issuer than the one it was fetched for, which RFC 8414 tells a client to refuse.
WITH_ANOTHER_ISSUER = ("auth/metadata-var2", "auth/metadata-var3")


async def provider_for(name, url, context):
    provider = {"type": "mcp-streamable-http", "endpointUrl": url}
    if not name.startswith("auth/"):
        return provider
    if "client_id" not in context:
        return provider | {"oauth": {"laxIssuer": name in WITH_ANOTHER_ISSUER}}
    async with httpx2.AsyncClient(trust_env=False) as http:
        about = (await http.get(httpx2.URL(url).join("/.well-known/oauth-protected-resource/mcp"))).json()
    client = {"clientId": context["client_id"], "clientSecret": context["client_secret"]}
    grant = "client-credentials" if "client-credentials" in name else "authorization-code"
    return provider | {"oauth": client | {"issuer": about["authorization_servers"][0], "grant": grant}}


async def press_connect(oauth):
    url = await oauth.start("http://127.0.0.1:1/oauth/{issuer_hash}/callback", "browser")
    async with httpx2.AsyncClient(trust_env=False) as browser:
        await oauth.finish((await browser.get(url)).headers["Location"], "browser")


async def play(scenario):
    """As an admin would: use every tool, and press Connect when an error says to."""
    config = Config.model_validate({"toolsets": {"it": {"provider": await provider_for(**scenario)}}})
    store = InMemoryOAuthStore()
    hosting = Hosting(token_store=lambda _: store)
    async with aclosing(Connections(config, hosting=hosting)) as connections:
        for connects in range(MOST_CONNECTS + 1):
            try:
                for tool in await connections.list_tools("it"):
                    await output_of(outside(connections).tools, tool.name, a=2, b=3)
                return
            except CallError as error:
                if "press Connect" not in error.message or connects == MOST_CONNECTS:
                    raise
            await press_connect(OAuth("it", config.toolsets["it"].provider, hosting))


async def answer_relay(reader, writer):
    try:
        await play(json.loads(await reader.readline()))
    except CallError as error:
        writer.write(error.message.encode())
    finally:
        writer.close()


@pytest.mark.parametrize("scenario", SCENARIOS)
async def test_a_client_scenario_passes(scenario, tmp_path):
    async with await asyncio.start_server(answer_relay, "127.0.0.1", 0) as server:
        relay = shlex.join([sys.executable, "-IS", str(HERE / "relay.py"), str(server.sockets[0].getsockname()[1])])
        suite = await asyncio.create_subprocess_exec(
            *("node", "--require", HERE / "loopback.cjs", SUITE, "client", "--command", relay, "--scenario", scenario),
            cwd=tmp_path,
            stdout=asyncio.subprocess.PIPE,
            stderr=asyncio.subprocess.STDOUT,
        )
        printed = (await suite.communicate())[0].decode()

    assert set(re.findall(r"listening on (\S+)", printed)) == {"127.0.0.1"}
    assert suite.returncode == 0, printed
    assert re.search(r"Passed: [1-9]\d*/\d+, 0 failed", printed), printed
