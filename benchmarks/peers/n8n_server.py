"""n8n on PostgreSQL and loopback, with nothing that calls out."""

import os
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from signal import SIGKILL
from urllib.parse import urlsplit

import httpx2

from tests.support.services import free_port, wait_until

TUNED = {"N8N_EXPRESSION_ENGINE": "legacy", "DB_POSTGRESDB_POOL_SIZE": "20"}
_FEATURES_THAT_CALL_OUT = (
    *("DIAGNOSTICS", "TEMPLATES", "PERSONALIZATION", "AI_GATEWAY", "LICENSE_AUTO_RENEW", "DYNAMIC_BANNERS"),
    *("VERSION_NOTIFICATIONS", "VERSION_NOTIFICATIONS_WHATS_NEW", "MCP_COMMUNITY_NODE_DISCOVERY"),
    *("COMMUNITY_PACKAGES", "VERIFIED_PACKAGES", "UNVERIFIED_PACKAGES"),
)
_MODULES_THAT_CALL_OUT = "agents,community-packages,instance-ai,mcp-registry,otel,quick-connect,workflow-builder"


@dataclass
class N8n:
    url: str
    pid: int
    seconds_to_ready: float
    editor: httpx2.Client
    """Signed in as its owner."""
    login: dict[str, str]

    def post(self, path: str, body: dict) -> dict:
        response = self.editor.post(f"/rest/{path}", json=body)
        assert response.is_success, response.text
        return response.json()["data"]


def _settings(database_url: str, home: str, port: int) -> dict[str, str]:
    database = urlsplit(database_url)
    parts = {"HOST": database.hostname, "PORT": database.port, "USER": database.username, "DATABASE": database.path[1:]}
    return {
        **{f"N8N_{feature}_ENABLED": "false" for feature in _FEATURES_THAT_CALL_OUT},
        **{f"N8N_{name}": "127.0.0.1" for name in ("HOST", "LISTEN_ADDRESS", "ENGINE_HOST")},
        **{f"DB_POSTGRESDB_{name}": str(value) for name, value in parts.items()},
        "DB_TYPE": "postgresdb",
        "N8N_DISABLED_MODULES": _MODULES_THAT_CALL_OUT,
        "N8N_PORT": str(port),
        "N8N_RUNNERS_BROKER_PORT": str(free_port()),
        "N8N_SECURE_COOKIE": "false",
        "NODE_ENV": "production",
        "HOME": home,
        "PATH": os.environ["PATH"],
    }


@contextmanager
def _running(program: Path, environment: dict[str, str], editor: httpx2.Client) -> Iterator[int]:
    process = subprocess.Popen([program, "start"], env=environment, stdout=subprocess.DEVNULL, start_new_session=True)

    def is_ready() -> bool:
        assert process.poll() is None, "n8n stopped. Is the Node.js that it needs first on PATH?"
        with suppress(httpx2.TransportError):
            return editor.get("/healthz/readiness").is_success

    try:
        wait_until(is_ready, "n8n", seconds=300)
        yield process.pid
    finally:
        process.terminate()  # After a kill, its next start would pause for ten seconds.
        with suppress(subprocess.TimeoutExpired):
            process.wait(30)
        with suppress(ProcessLookupError):
            os.killpg(process.pid, SIGKILL)
        process.wait()


@contextmanager
def n8n_server(program: Path, database_url: str, more: dict[str, str]) -> Iterator[N8n]:
    url = f"http://127.0.0.1:{(port := free_port())}"
    with tempfile.TemporaryDirectory() as home, httpx2.Client(base_url=url, trust_env=False, timeout=60) as editor:
        environment = _settings(database_url, home, port) | more
        with _running(program, environment, editor):
            pass  # The first start migrates, so the second is timed.
        began = time.perf_counter()
        with _running(program, environment, editor) as pid:
            mail, password = "bench@example.com", f"A1{os.urandom(8).hex()}"
            n8n = N8n(url, pid, time.perf_counter() - began, editor, {"emailOrLdapLoginId": mail, "password": password})
            n8n.post("owner/setup", {"email": mail, "password": password, "firstName": "Test", "lastName": "Owner"})
            yield n8n
